// Erasing operands, results and arguments along with the attributes that describe them.

#ifndef TFX_LIB_TRANSFORMS_UTILS_EDITING_H
#define TFX_LIB_TRANSFORMS_UTILS_EDITING_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tfx {

void eraseOperands(Operation *op, const BitVector &erased);

/// Replaces `op` by a copy without those results, which must be unused, and returns the copy.
Operation *eraseResults(Operation *op, const BitVector &erased);

/// The arguments must be unused.
void eraseArguments(func::FuncOp function, const BitVector &erased);

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_UTILS_EDITING_H
