#ifndef TFX_LIB_TRANSFORMS_FREEZE_PATTERNPROBE_H
#define TFX_LIB_TRANSFORMS_FREEZE_PATTERNPROBE_H

#include "mlir/Rewrite/PatternApplicator.h"

namespace mlir::tfx {

/// Finds out what some patterns would make of an op, and leaves the IR as it is.
class PatternProbe {
public:
  explicit PatternProbe(const FrozenRewritePatternSet &patterns);

  /// Whether a pattern matches `op`, and makes an op for which `test` holds.
  bool wouldMake(Operation *op, function_ref<bool(Operation *)> test);

private:
  PatternApplicator applicator;
};

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_FREEZE_PATTERNPROBE_H
