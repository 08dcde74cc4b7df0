#ifndef TFX_LIB_TRANSFORMS_DECOMPOSE_DRIVERSTATE_H
#define TFX_LIB_TRANSFORMS_DECOMPOSE_DRIVERSTATE_H

#include "ValueTracker.h"
#include "mlir/IR/PatternMatch.h"
#include "tfx/Transforms/Decompose.h"

namespace mlir::tfx {

inline bool isIllegal(Operation *op, const DecompositionOptions &options) {
  if (options.isLegalOp)
    return !options.isLegalOp(op);
  return options.isLegal && !options.isLegal(op->getName());
}

/// What the driver shares with the vocabulary. It is the listener of the patterns' rewriter.
struct DriverState : RewriterBase::Listener {
  /// Null under another driver, such as MLIR's greedy one.
  static DriverState *of(OpBuilder &builder) {
    return dynamic_cast<DriverState *>(builder.getListener());
  }

  DecompositionOptions options;
  ValueTracker tracker;

  /// How many conditions of the current pattern have held, and the reason of the one that has not.
  unsigned conditionsMet = 0;
  std::optional<std::string> refusal;

  /// The ops that the current pattern has made.
  SmallVector<Operation *> created;
  /// What a word found wrong with the current pattern. The word itself has to go on.
  std::string fault;
};

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_DECOMPOSE_DRIVERSTATE_H
