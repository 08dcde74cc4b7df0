// From a model's files to a module that is cut, frozen and simplified.

#ifndef TFX_TOOLS_LOAD_MODEL_LOADMODEL_H
#define TFX_TOOLS_LOAD_MODEL_LOADMODEL_H

#include "ModelFlags.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::tfx {

/// Adds passes to a manager.
using Pipeline = function_ref<void(OpPassManager &)>;

/// Does not verify between the passes, which would take as long as they do.
LogicalResult runPasses(ModuleOp module, Pipeline addPasses);
LogicalResult runPass(ModuleOp module, std::unique_ptr<Pass> pass);

struct LoadedModel : ImportedModel {
  /// If the model was cut at an inner name: the module before that, whose nodes have those names.
  OwningOpRef<ModuleOp> uncut;
  /// The bytes of each variable that the model needs, by its symbol.
  DenseMap<StringAttr, uint64_t> variables;
  /// The names of the files that the module now holds the content of.
  std::vector<std::string> embeddedAssets;
  /// How many Assert and CheckNumerics ops have gone.
  size_t droppedAsserts = 0;
};

/// Applies `flags` on top of `options`. `simplify` must keep the variables that are written, and
/// may run more than once. Errors are printed.
LogicalResult loadModel(const ModelFlags &flags, const ModelFiles &files, SavedModelOptions options,
                        Pipeline simplify, MLIRContext &context, LoadedModel &model);

} // namespace mlir::tfx

#endif // TFX_TOOLS_LOAD_MODEL_LOADMODEL_H
