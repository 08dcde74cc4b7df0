#ifndef TFX_LIB_TRANSFORMS_DECOMPOSE_SESSION_H
#define TFX_LIB_TRANSFORMS_DECOMPOSE_SESSION_H

#include "Facts.h"
#include "mlir/IR/PatternMatch.h"
#include "tfx/Transforms/Decompose.h"

namespace mlir::tfx {

/// What the driver shares with the vocabulary. It is the listener of the patterns' rewriter.
struct Session : RewriterBase::Listener {
  /// Null under another driver, such as MLIR's greedy one.
  static Session *of(OpBuilder &builder) { return dynamic_cast<Session *>(builder.getListener()); }

  DecompositionOptions options;
  Facts facts;

  /// How many conditions of the current pattern have held, and the reason of the one that has not.
  unsigned conditionsMet = 0;
  std::optional<std::string> refusal;

  /// The ops that the current pattern has made, and the values that it has named as results.
  SmallVector<Operation *> created;
  SmallVector<Value, 1> results;
};

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_DECOMPOSE_SESSION_H
