#ifndef TFX_LIB_TRANSFORMS_FREEZE_XLAMEANING_H
#define TFX_LIB_TRANSFORMS_FREEZE_XLAMEANING_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx {

/// Takes the mark of `jit_compile` from the chosen functions and their calls, and rewrites what
/// they reach by td/XlaMeaning.td, so that the CPU kernels compute what XLA did.
LogicalResult takeOverFromXla(ModuleOp module, function_ref<bool(func::FuncOp)> isChosen);

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_FREEZE_XLAMEANING_H
