#ifndef TFX_DIALECT_NODESTHATRUN_H
#define TFX_DIALECT_NODESTHATRUN_H

#include "tfx/Dialect/TFExecutor.h"

namespace mlir::tf_executor {

/// The fetch, the nodes with an op for which `mustRun` holds, and all that those wait for.
DenseSet<Operation *> findNodesThatRun(GraphOp graph, function_ref<bool(Operation *)> mustRun);

/// Whether TensorFlow runs `op` in each call of its function, also if no edge leads from it.
bool runsInEachCall(Operation *op);

} // namespace mlir::tf_executor

#endif // TFX_DIALECT_NODESTHATRUN_H
