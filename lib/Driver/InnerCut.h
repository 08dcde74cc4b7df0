// `--inputs` and `--outputs` at nodes that are inside the model's functions.

#ifndef TFX_LIB_DRIVER_INNERCUT_H
#define TFX_LIB_DRIVER_INNERCUT_H

#include "InputShapes.h"
#include "LoadModel.h"
#include "NodeNames.h"

namespace mlir::tfx {

/// A new input is cut into the model with its calls inlined and nothing folded, since what folding
/// took from the old value must follow the new one.
class InnerCut {
public:
  InnerCut(const ModelOptions &options, Pipeline simplify, LoadedModel &model)
      : options(options), simplify(simplify), model(model) {}

  /// Cuts the model's module, or one that takes its place, and sets the inputs' shapes.
  LogicalResult run(const InputShapes &outerShapes, const InputShapes &innerShapes);

  /// The cut was made after freezing: it has only outputs, or a node that folding makes.
  bool isFrozen = false;

private:
  FailureOr<std::vector<NamedNode>> freeze(ModuleOp module, const InputShapes &shapes);
  /// Gives each of `names` to the one op of `inlined` that the frozen graph has by that name.
  LogicalResult nameAsFrozen(ModuleOp inlined, ArrayRef<std::string> names,
                             const InputShapes &outerShapes);
  LogicalResult freezeFirst(ArrayRef<std::string> names, const InputShapes &outerShapes);
  FailureOr<InputShapes> probeShapes(const InputShapes &outerShapes);
  LogicalResult refuseNewSizes(const InputShapes &shapes);

  const ModelOptions &options;
  Pipeline simplify;
  LoadedModel &model;
};

} // namespace mlir::tfx

#endif // TFX_LIB_DRIVER_INNERCUT_H
