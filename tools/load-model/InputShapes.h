// `--input-shape`, on a module.

#ifndef TFX_TOOLS_LOAD_MODEL_INPUTSHAPES_H
#define TFX_TOOLS_LOAD_MODEL_INPUTSHAPES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx {

/// Pairs of a key and a shape like `?x4`.
using InputShapes = std::vector<std::pair<std::string, std::string>>;

/// `shape` must be valid.
SmallVector<int64_t> readSizes(StringRef shape);
std::string spellShape(ArrayRef<int64_t> sizes);

/// Whether `name`, which may end in `:0`, is that of the input `key`.
bool isSameTensor(StringRef name, StringRef key);

/// Sets the shapes, and folds what follows from them. What the inputs that are named in `cuts` had,
/// such as the batch size of training, does not bind the user.
LogicalResult setShapes(ModuleOp module, const InputShapes &shapes, ArrayRef<std::string> cuts);

} // namespace mlir::tfx

#endif // TFX_TOOLS_LOAD_MODEL_INPUTSHAPES_H
