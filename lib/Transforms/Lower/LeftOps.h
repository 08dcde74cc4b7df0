#ifndef TFX_LIB_TRANSFORMS_LOWER_LEFTOPS_H
#define TFX_LIB_TRANSFORMS_LOWER_LEFTOPS_H

#include "mlir/IR/BuiltinOps.h"
#include "tfx/Transforms/Decompose.h"

namespace mlir::tfx::lowering {

/// Fails with one error that lists what is not stock MLIR of static shape, each with its next step.
/// `refused` says why the patterns did not apply.
LogicalResult reportLeftOps(ModuleOp module, ArrayRef<DecompositionReport::LeftOp> refused);

} // namespace mlir::tfx::lowering

#endif // TFX_LIB_TRANSFORMS_LOWER_LEFTOPS_H
