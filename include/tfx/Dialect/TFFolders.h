// The folders that `TF_Folds` names in ODS.

#ifndef TFX_DIALECT_TFFOLDERS_H
#define TFX_DIALECT_TFFOLDERS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OpDefinition.h"

namespace mlir::TF {

/// Gives the op's value, or null. An operand is null unless it is a constant of numbers.
using Folder = ElementsAttr(Operation *op, ArrayRef<ElementsAttr> operands);

/// Runs `folder`, and gives its result the op's placement.
OpFoldResult runFolder(Folder *folder, Operation *op, ArrayRef<Attribute> operands);

namespace folders {
Folder add, cast, concatV2, div, equal, fill, floorDiv, floorMod, gatherV2, greater, greaterEqual,
    less, lessEqual, logicalAnd, logicalNot, maximum, minimum, mul, neg, notEqual, pack, prod,
    range, rank, reshape, rsqrt, shape, size, slice, sqrt, square, stridedSlice, sub, transpose;
} // namespace folders

} // namespace mlir::TF

#endif // TFX_DIALECT_TFFOLDERS_H
