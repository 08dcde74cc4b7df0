// What the folders share.

#ifndef TFX_LIB_DIALECT_TF_FOLDERS_FOLDING_H
#define TFX_LIB_DIALECT_TF_FOLDERS_FOLDING_H

#include "tfx/Dialect/TFFolders.h"

namespace mlir::TF::folders {

using Operands = ArrayRef<ElementsAttr>;
using Integers = SmallVector<int64_t>;

inline bool areConstant(Operands operands) { return !llvm::is_contained(operands, ElementsAttr()); }
inline bool isSplat(ElementsAttr value) { return isa<SplatElementsAttr>(value); }

/// Copies a constant that is held as a resource.
DenseElementsAttr asDense(ElementsAttr value);

/// The values of a short integer constant.
std::optional<Integers> getIntegers(ElementsAttr value);
int64_t getIntegerAttr(Operation *op, StringRef name);

/// The type of the op's result with that shape, or null if such a constant would be much larger
/// than the constants that it makes unnecessary.
RankedTensorType getTypeIfWorthIt(Operation *op, Operands operands, ArrayRef<int64_t> shape,
                                  bool willBeSplat = false);

/// The result whose element at each position is the element of `source` that `locate` names.
ElementsAttr pick(RankedTensorType type, ElementsAttr source,
                  function_ref<int64_t(ArrayRef<int64_t> position)> locate);

/// Like `pick`, where one step along an axis is `strides[axis]` elements of `source`.
ElementsAttr pickStrided(RankedTensorType type, ElementsAttr source, int64_t offset,
                         ArrayRef<int64_t> strides);

/// The type that tells most about the shape of `value`, or null if not even the rank is known.
RankedTensorType findRankedType(Value value);

/// The op's result with these values, or null if they do not fit its element type.
ElementsAttr makeIntegers(Operation *op, ArrayRef<int64_t> shape, ArrayRef<int64_t> numbers);

/// The distance of neighbours along each axis.
Integers getStrides(ArrayRef<int64_t> shape);

} // namespace mlir::TF::folders

#endif // TFX_LIB_DIALECT_TF_FOLDERS_FOLDING_H
