// The shapes that a user gives, on a module that may be cut.

#ifndef TFX_LIB_DRIVER_INPUTSHAPES_H
#define TFX_LIB_DRIVER_INPUTSHAPES_H

#include "tfx/Transforms/InputShapes.h"

namespace mlir::tfx {

using InputShapes = std::vector<InputShape>;

inline InputShapes::iterator findShape(InputShapes &shapes, StringRef key) {
  return llvm::find_if(shapes, [&](const InputShape &shape) { return shape.key == key; });
}

/// Makes `x` of each key `x:0`.
InputShapes dropFirstIndices(InputShapes shapes);

/// As in `?x4`, for a message.
std::string spellShape(ArrayRef<int64_t> sizes);

/// Whether `name`, which may end in `:0`, is that of the input `key`.
bool isSameTensor(StringRef name, StringRef key);

/// Sets the shapes, and folds what follows from them. What the inputs that are named in `cuts` had,
/// such as the batch size of training, does not bind the user.
LogicalResult setShapes(ModuleOp module, const InputShapes &shapes, ArrayRef<std::string> cuts);

} // namespace mlir::tfx

#endif // TFX_LIB_DRIVER_INPUTSHAPES_H
