// From a model's files to a module that is cut, frozen and simplified.

#ifndef TFX_LIB_DRIVER_LOADMODEL_H
#define TFX_LIB_DRIVER_LOADMODEL_H

#include "mlir/Pass/PassManager.h"
#include "tfx/Driver/Model.h"

namespace mlir::tfx {

/// Adds passes to a manager.
using Pipeline = function_ref<void(OpPassManager &)>;

/// Does not verify between the passes, which would take as long as they do.
LogicalResult runPasses(ModuleOp module, Pipeline addPasses);
LogicalResult runPass(ModuleOp module, std::unique_ptr<Pass> pass);

/// An error about the model as a whole.
inline InFlightDiagnostic emitModelError(MLIRContext &context, const Twine &message) {
  return emitError(UnknownLoc::get(&context), message);
}

/// Applies `options` on top of `reading`. `simplify` must keep the variables that are written, and
/// may run more than once.
LogicalResult loadModel(const ModelFiles &files, const ModelOptions &options,
                        SavedModelOptions reading, Pipeline simplify, MLIRContext &context,
                        LoadedModel &model);

/// The same for a file of IR. `simplify` runs only on a SavedModel.
LogicalResult loadIr(const ModelFiles &files, const ModelOptions &options, Pipeline simplify,
                     MLIRContext &context, LoadedModel &model);

} // namespace mlir::tfx

#endif // TFX_LIB_DRIVER_LOADMODEL_H
