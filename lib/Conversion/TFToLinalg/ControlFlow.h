#ifndef TFX_LIB_CONVERSION_TFTOLINALG_CONTROLFLOW_H
#define TFX_LIB_CONVERSION_TFTOLINALG_CONTROLFLOW_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx::lowering {

/// Turns calls and region control flow into `func` and `scf`, around the ops that they hold. One
/// whose values change their types stays.
void lowerControlFlow(ModuleOp module);

} // namespace mlir::tfx::lowering

#endif // TFX_LIB_CONVERSION_TFTOLINALG_CONTROLFLOW_H
