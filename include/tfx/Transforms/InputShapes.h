// `-tfx-set-input-shapes`, for callers who have the sizes as numbers.

#ifndef TFX_TRANSFORMS_INPUTSHAPES_H
#define TFX_TRANSFORMS_INPUTSHAPES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx {

struct InputShape {
  /// A key of the signature, or the name of an input's node.
  std::string key;
  /// `ShapedType::kDynamic` keeps what the model says.
  SmallVector<int64_t> sizes;
};

/// Takes a user's text like `1x?x3`. An empty one is a scalar.
std::optional<SmallVector<int64_t>> parseSizes(StringRef text);

/// Fails for a shape that no tensor can have.
LogicalResult verifyInputShapes(Location loc, ArrayRef<InputShape> shapes);

LogicalResult setInputShapes(ModuleOp module, ArrayRef<InputShape> shapes);

} // namespace mlir::tfx

#endif // TFX_TRANSFORMS_INPUTSHAPES_H
