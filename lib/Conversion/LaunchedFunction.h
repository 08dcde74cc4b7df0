#ifndef TFX_LIB_CONVERSION_LAUNCHEDFUNCTION_H
#define TFX_LIB_CONVERSION_LAUNCHEDFUNCTION_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "tfx/Dialect/TFDevice.h"

namespace mlir::tfx {

/// A `cluster_func` or `launch_func` need not fit its function, but the call that replaces it must.
inline LogicalResult verifyLaunchedFunction(Operation *op, SymbolTableCollection &symbols) {
  if (!isa<tf_device::ClusterFuncOp, tf_device::LaunchFuncOp>(op))
    return success();
  auto name = op->getAttrOfType<SymbolRefAttr>("func");
  auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(op, name);
  if (callee && callee.getNumArguments() == op->getNumOperands())
    return success();
  return emitError(op->getLoc(), "there is no function ")
         << name << " with " << op->getNumOperands() << " arguments";
}

} // namespace mlir::tfx

#endif // TFX_LIB_CONVERSION_LAUNCHEDFUNCTION_H
