#ifndef TFX_LIB_REWRITE_DRIVERSTATE_H
#define TFX_LIB_REWRITE_DRIVERSTATE_H

#include "ValueTracker.h"
#include "mlir/IR/PatternMatch.h"
#include "tfx/Rewrite/Driver.h"

namespace mlir::tfx {

inline bool isIllegal(Operation *op, const DecompositionOptions &options) {
  if (options.isLegalOp)
    return !options.isLegalOp(op);
  return options.isLegal && !options.isLegal(op->getName());
}

/// Where a pattern stopped matching.
struct Mismatch {
  /// Of the orders of `either`, the one that got furthest counts.
  unsigned step;
  bool isCondition;
  /// The condition as it was written, or what the tree lacks.
  StringRef text;
  std::string reason = {};
};

/// What the driver shares with the vocabulary. It is the listener of the patterns' rewriter.
struct DriverState : RewriterBase::Listener {
  /// Null under another driver, such as MLIR's greedy one.
  static DriverState *of(OpBuilder &builder) {
    return dynamic_cast<DriverState *>(builder.getListener());
  }

  DecompositionOptions options;
  ValueTracker tracker;

  /// The reason of the condition that has just failed, if it has one.
  std::string refusal;
  std::optional<Mismatch> mismatch;
  /// Why the current rewrite must be taken back; and why, if the new ops have effects.
  std::string obstacle;
  std::string obstacleToEffects;

  /// The ops that the current pattern has made.
  SmallVector<Operation *> created;
  /// What a word found wrong with the current pattern. The word itself has to go on.
  std::string fault;
};

} // namespace mlir::tfx

#endif // TFX_LIB_REWRITE_DRIVERSTATE_H
