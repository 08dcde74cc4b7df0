#ifndef TFX_LIB_CONVERSION_TFTOLINALG_COUNTEDLOOP_H
#define TFX_LIB_CONVERSION_TFTOLINALG_COUNTEDLOOP_H

#include "tfx/Dialect/TF.h"

namespace mlir::tfx::lowering {

/// A loop whose condition only compares counters with limits that do not change.
class CountedLoop {
public:
  static std::optional<CountedLoop> match(TF::WhileRegionOp loop);

  /// What each iteration adds to the integer scalar at `position`, if that is a constant. Any value
  /// that stays as it is has the step 0.
  static std::optional<int64_t> findStep(TF::WhileRegionOp loop, unsigned position);

  /// Whether a counter might pass the end of its type before its limit, and so go on from the
  /// other.
  bool mayWrap() const { return llvm::any_of(bounds, std::mem_fn(&Bound::mayWrap)); }

  /// An i64 element, which is a constant if the starts and the limits are.
  Value countIterations(OpBuilder &builder, Location loc) const;
  /// With `atMost`, one bound that is constant is enough.
  std::optional<int64_t> findConstantCount(bool atMost) const;

private:
  /// The loop goes on while `low` is less than `high`. Each iteration brings them `step` closer.
  struct Bound {
    Value low;
    Value high;
    int64_t step;
    bool mayBeEqual;
    bool mayWrap;
  };

  bool addBounds(TF::WhileRegionOp loop, Value condition);

  SmallVector<Bound> bounds;
};

} // namespace mlir::tfx::lowering

#endif // TFX_LIB_CONVERSION_TFTOLINALG_COUNTEDLOOP_H
