// What freezing and lowering take and give alike. docs/using-the-library.md shows their use.

#ifndef TFX_DRIVER_MODEL_H
#define TFX_DRIVER_MODEL_H

#include "tfx/SavedModel/SavedModel.h"
#include "tfx/Transforms/InputShapes.h"

namespace mlir::tfx {

/// What to take of a model.
struct ModelOptions {
  /// These five are as in `SavedModelOptions`, but `inputs` and `outputs` may also name nodes
  /// inside the model's functions.
  std::vector<std::string> tags = {};
  std::vector<std::string> signatures = {};
  std::vector<std::string> inputs = {};
  std::vector<std::string> outputs = {};
  std::map<std::string, std::string> inputValues = {};

  std::vector<InputShape> inputShapes = {};
  bool dropsAsserts = false;
  /// Registered patterns to apply to the frozen model, by family, name or file.
  SmallVector<std::string> patterns = {};
};

/// A model that is cut, frozen and simplified. It must not outlive its context.
struct LoadedModel : ImportedModel {
  ModelFiles files;
  /// If the model was cut at an inner name: the module before that, whose nodes have those names.
  OwningOpRef<ModuleOp> uncut;
  /// The bytes of each variable that the model needs, by its symbol.
  DenseMap<StringAttr, uint64_t> variables;
  /// The names of the files that the module now holds the content of.
  std::vector<std::string> embeddedAssets;
  /// How many Assert and CheckNumerics ops have gone.
  size_t droppedAsserts = 0;
};

/// A tensor that `ModelOptions::inputs` and `outputs` can name.
struct NamedTensor {
  std::string name;
  /// The op of its node.
  std::string op;
  TensorType type;
};

} // namespace mlir::tfx

#endif // TFX_DRIVER_MODEL_H
