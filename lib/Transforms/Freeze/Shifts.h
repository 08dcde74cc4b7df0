#ifndef TFX_LIB_TRANSFORMS_FREEZE_SHIFTS_H
#define TFX_LIB_TRANSFORMS_FREEZE_SHIFTS_H

#include "mlir/IR/Value.h"

namespace mlir::tfx {

/// The sizes of a constant's elements. Empty unless it holds finite numbers of f32 or f64.
SmallVector<double> getMagnitudes(Value constant);

/// A bound on what a chain of scales and shifts has added to each channel. `(y + b) * s` is exact
/// where `y` is near `-b`, but `y * s + b * s` keeps only the digits that `b * s` has room for.
class Shifts {
public:
  explicit Shifts(ShapedType result);

  /// Adds the op of `use`, whose other operands are finite constants that vary only by channel.
  /// False if to fold it with the ops so far would cancel digits.
  bool append(OpOperand &use);

private:
  void add(ArrayRef<double> shifts);
  void multiply(ArrayRef<double> scales);
  bool areSmall() const;

  /// One number stands for all channels.
  SmallVector<double> bounds = {0};
  double limit;
};

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_FREEZE_SHIFTS_H
