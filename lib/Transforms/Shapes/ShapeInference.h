#ifndef TFX_LIB_TRANSFORMS_SHAPES_SHAPEINFERENCE_H
#define TFX_LIB_TRANSFORMS_SHAPES_SHAPEINFERENCE_H

#include "mlir/IR/BuiltinOps.h"
#include "tfx/Dialect/TFShapes.h"

namespace mlir::tfx::shapes {

/// Adds to the results of a query what their op's rule, if it has one, does not tell.
using ExtraRule = function_ref<void(TF::ShapeQuery &)>;

/// All of `-tf-shape-inference`, after giving some inputs these types. Returns whether
/// that changed anything.
FailureOr<bool> inferShapes(ModuleOp module, bool dropsStaleShapes,
                            ArrayRef<std::pair<Value, Type>> inputs = {},
                            ExtraRule extraRule = nullptr);

} // namespace mlir::tfx::shapes

#endif // TFX_LIB_TRANSFORMS_SHAPES_SHAPEINFERENCE_H
