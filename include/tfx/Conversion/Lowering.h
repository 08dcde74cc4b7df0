// What a module needs lowered before it can be exported.

#ifndef TFX_CONVERSION_LOWERING_H
#define TFX_CONVERSION_LOWERING_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx {

/// Rewrites what has no node of its own as ops that have: region control flow and device regions
/// become calls of new functions, and `func` and `arith` ops become `tf` ops.
LogicalResult lowerToGraphOps(ModuleOp module);

/// Marks the island of the node `init`.
inline constexpr llvm::StringLiteral kInitNode = "tfx.init";

/// Turns the bound inputs of `entry` into variables, and adds the node `init`, which fills them and
/// runs the session initializers.
LogicalResult lowerSavedModelState(ModuleOp module, func::FuncOp entry);

} // namespace mlir::tfx

#endif // TFX_CONVERSION_LOWERING_H
