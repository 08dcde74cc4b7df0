#ifndef TFX_LIB_DRIVER_TRACEDSIZES_H
#define TFX_LIB_DRIVER_TRACEDSIZES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx {

/// TensorFlow saves `tf.shape` and `tf.size` of a static tensor as a constant, which does not say
/// whose they were. Fails if `before` uses one that may be of a tensor with other sizes in `after`.
LogicalResult refuseTracedSizes(ModuleOp before, ModuleOp after);

} // namespace mlir::tfx

#endif // TFX_LIB_DRIVER_TRACEDSIZES_H
