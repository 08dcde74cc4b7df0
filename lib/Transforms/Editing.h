// Edits that keep an op's or a function's side tables, and an island's invariants, in step.

#ifndef TFX_LIB_TRANSFORMS_EDITING_H
#define TFX_LIB_TRANSFORMS_EDITING_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tfx {

/// Makes the users of an Identity or IdentityN use its operands, where they accept those types,
/// and erases it if no use is left. An island's only op goes with the island, unless that has
/// control edges. Returns whether the op was erased.
bool bypassIdentity(Operation *identity);

void eraseOperands(Operation *op, const BitVector &erased);

/// Replaces `op` by a copy without those results, which must be unused, and returns the copy.
Operation *eraseResults(Operation *op, const BitVector &erased);

/// The arguments must be unused.
void eraseArguments(func::FuncOp function, const BitVector &erased);

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_EDITING_H
