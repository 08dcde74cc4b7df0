#ifndef TFX_LIB_CONVERSION_TFTOLINALG_LISTLAYOUTS_H
#define TFX_LIB_CONVERSION_TFTOLINALG_LISTLAYOUTS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tfx::lowering {

bool isList(Value value);

/// For each list that a tensor can stand for, the type of that: a row for each item that the list
/// may ever hold.
DenseMap<Value, RankedTensorType> findListLayouts(func::FuncOp function);

/// The number of the list's items, if that is a constant.
std::optional<int64_t> findLength(Value list);
std::optional<int64_t> findStackLength(Operation *stack);

} // namespace mlir::tfx::lowering

#endif // TFX_LIB_CONVERSION_TFTOLINALG_LISTLAYOUTS_H
