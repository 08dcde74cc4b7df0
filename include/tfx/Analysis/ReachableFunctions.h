#ifndef TFX_ANALYSIS_REACHABLEFUNCTIONS_H
#define TFX_ANALYSIS_REACHABLEFUNCTIONS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tfx {

/// Visits the symbol references of `op` itself, also those in an unregistered op's properties.
void forEachSymbolRef(Operation *op, function_ref<void(SymbolRefAttr)> visit);

/// The functions that `roots` and the ops in them refer to, directly or not, each once and in the
/// order they are met. Ops for which `skip` holds are passed over, with all that they contain.
SmallVector<func::FuncOp> getReachableFunctions(ArrayRef<Operation *> roots,
                                                function_ref<bool(Operation *)> skip = nullptr);

/// The outermost clusters under `root`, then the functions that they or a `cluster_func` reach.
SmallVector<Operation *> getClusterCode(Operation *root,
                                        function_ref<bool(Operation *)> skip = nullptr);

/// The functions that a SymbolicGradient differentiates, and all that those reach.
DenseSet<Operation *> getDifferentiatedFunctions(Operation *root);

/// The names that any op under `root` refers to.
DenseSet<StringAttr> getReferencedNames(Operation *root);

} // namespace mlir::tfx

#endif // TFX_ANALYSIS_REACHABLEFUNCTIONS_H
