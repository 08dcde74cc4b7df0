// Valid forms that IREE gets wrong, each replaced by one that it gets right. They go by the lowered
// ops, and so also mend what users' lowerings make. But for the first, they need signless types.

#ifndef TFX_LIB_CONVERSION_TFTOLINALG_IREEFORMS_H
#define TFX_LIB_CONVERSION_TFTOLINALG_IREEFORMS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx::lowering {

/// The op that gives `value`, before any changes of its shape; or null.
Operation *getMakerOfElements(Value value);
/// Not a tensor that IREE has already, or makes anew for each use.
bool isComputed(Value value);

/// Copies most slices that have a single element.
void copySingleElements(ModuleOp module);

/// IREE finds a "circular dependency" in its own schedule if a loop starts from a result that is
/// used again after it, as around a residual block, unless the loop's body uses that too. So the
/// body gets a choice of it that is never made.
void useStartsInLoops(ModuleOp module);

/// IREE fuses a formula with a user that takes every second element, say, and then computes only
/// those, also for the formula's other users. So such a user gets a `tensor.extract`.
void gatherSkippedElements(ModuleOp module);

/// Has each `tensor.extract` read the tensor that holds the element, and no slice or join of it.
void readThroughViews(ModuleOp module);

/// Computes a new tensor where IREE would write into one that is still needed. Merge equal ops
/// first.
void avoidUpdatesInPlace(ModuleOp module);

void expandMissingFunctions(ModuleOp module);

/// Mends reductions and windows.
void mendLoopNests(ModuleOp module);

} // namespace mlir::tfx::lowering

#endif // TFX_LIB_CONVERSION_TFTOLINALG_IREEFORMS_H
