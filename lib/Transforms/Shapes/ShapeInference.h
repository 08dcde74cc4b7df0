#ifndef TFX_LIB_TRANSFORMS_SHAPES_SHAPEINFERENCE_H
#define TFX_LIB_TRANSFORMS_SHAPES_SHAPEINFERENCE_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx::shapes {

/// All of `-tf-shape-inference`, after giving some inputs these types. Returns whether
/// that changed anything.
FailureOr<bool> inferShapes(ModuleOp module, bool dropsStaleShapes,
                            ArrayRef<std::pair<Value, Type>> inputs = {});

} // namespace mlir::tfx::shapes

#endif // TFX_LIB_TRANSFORMS_SHAPES_SHAPEINFERENCE_H
