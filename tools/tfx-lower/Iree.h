// From lowered IR to a module that IREE runs.

#ifndef TFX_TOOLS_TFX_LOWER_IREE_H
#define TFX_TOOLS_TFX_LOWER_IREE_H

#include "Summary.h"
#include "load-model/LoadModel.h"

namespace mlir::tfx {

/// `iree-compile` for this machine, with the flags that keep f64 and the asserts.
std::vector<std::string> makeCompileCommand(StringRef input, StringRef output);

/// Fails with the way to install it.
llvm::Expected<std::string> findIreeCompile();

/// Compiles the module, and calls `use` with a temporary file that holds the result.
LogicalResult withCompiled(ModuleOp module, function_ref<LogicalResult(const std::string &)> use);

/// Compares the compiled module, in IREE, with the model on TensorFlow. Sets `summary.check`.
LogicalResult checkInIree(const std::string &compiled, const LoadedModel &model, StringRef sample,
                          LoweringSummary &summary);

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_LOWER_IREE_H
