// How lowering holds the sizes of axes. Axes, labels and strides are plain integers.

#ifndef TFX_LIB_CONVERSION_TFTOLINALG_SIZE_H
#define TFX_LIB_CONVERSION_TFTOLINALG_SIZE_H

#include "mlir/IR/Builders.h"

namespace mlir::tfx::lowering {

/// The size of an axis, or a number that follows from sizes. All are constants, but only this file
/// and the callers of `getConstant` count on that.
class Size {
public:
  Size(int64_t number = 0) : number(number) {}

  int64_t getConstant() const { return number; }
  OpFoldResult toIndex(OpBuilder &builder) const { return builder.getIndexAttr(number); }

  /// Whether the two are known to be equal.
  friend bool operator==(Size, Size) = default;
  friend Size operator+(Size lhs, Size rhs) { return lhs.number + rhs.number; }
  friend Size operator-(Size lhs, Size rhs) { return lhs.number - rhs.number; }
  friend Size operator*(Size lhs, Size rhs) { return lhs.number * rhs.number; }
  friend Size operator/(Size lhs, Size rhs) {
    assert(rhs.number > 0 && "the caller guards against an empty axis");
    return lhs.number / rhs.number;
  }
  friend Size max(Size lhs, Size rhs) { return std::max(lhs.number, rhs.number); }
  Size &operator+=(Size other) { return *this = *this + other; }

private:
  int64_t number;
};

using Sizes = SmallVector<Size>;
using Integers = SmallVector<int64_t>;

inline Integers getConstants(ArrayRef<Size> sizes) {
  return llvm::map_to_vector(sizes, std::mem_fn(&Size::getConstant));
}

inline SmallVector<OpFoldResult> toIndices(OpBuilder &builder, ArrayRef<Size> sizes) {
  return llvm::map_to_vector(sizes, [&](Size size) { return size.toIndex(builder); });
}

inline RankedTensorType toTensorType(ArrayRef<Size> sizes, Type element) {
  return RankedTensorType::get(getConstants(sizes), element);
}

inline Size countElements(ArrayRef<Size> sizes) { return llvm::product_of(sizes, Size(1)); }

} // namespace mlir::tfx::lowering

#endif // TFX_LIB_CONVERSION_TFTOLINALG_SIZE_H
