// The way of `tfx-lower`, from a model's files or from IR to stock MLIR, and on to IREE.

#ifndef TFX_DRIVER_LOWER_H
#define TFX_DRIVER_LOWER_H

#include "tfx/Driver/Model.h"
#include "tfx/SavedModel/FrozenModel.h"

namespace mlir::tfx {

struct LowerModelOptions {
  /// IR takes only `inputShapes` and `dropsAsserts`.
  ModelOptions model = {};
  /// Variables that become arguments even if nothing writes them.
  std::vector<std::string> keptVariables = {};
  /// Takes the indices of sparse optimizers as distinct.
  bool assumesUniqueIndices = false;
};

struct LoweredPort : ModelPort {
  bool isVariable = false;
  /// Of a variable that is written: the position of its result, or of its argument.
  std::optional<size_t> partner = {};
};

/// How callers see a function of a lowered module.
struct LoweredFunction {
  std::string name;
  std::vector<LoweredPort> arguments = {};
  std::vector<LoweredPort> results = {};
  /// The function that gives the variables for the first call, if there is one.
  std::string initialState = {};
  bool takesSeed = false;
};

struct LoweredModule : LoadedModel {
  std::vector<LoweredFunction> functions;
  size_t droppedPrints = 0;
};

inline bool isIrFile(StringRef path) {
  return path.ends_with(".mlir") || path.ends_with(".mlirbc");
}
inline bool isCompiledFile(StringRef path) { return path.ends_with(".vmfb"); }

/// Like `findModelFiles`, but a file of IR stands for the graph.
llvm::Expected<ModelFiles> findModelOrIr(StringRef path, StringRef checkpoint = "");

/// Errors are diagnostics.
FailureOr<LoweredModule> lowerModel(const ModelFiles &files, const LowerModelOptions &options,
                                    MLIRContext &context);

FailureOr<std::vector<NamedTensor>>
listTensors(const ModelFiles &files, const LowerModelOptions &options, MLIRContext &context);

/// Gets a temporary file that holds the module as IREE compiled it.
using UseCompiled = function_ref<LogicalResult(const std::string &)>;

/// Writes text, or a `.vmfb` file for this machine. The old file stays unless `approve` succeeds.
LogicalResult writeModel(const LoweredModule &model, StringRef path, UseCompiled approve = nullptr);

/// Says before any work is done why `writeModel` would refuse. `approves` is whether it will get
/// `approve`.
llvm::Error checkLoweredPath(const ModelFiles &files, StringRef path, bool approves = false);

/// `iree-compile` for this machine, with the flags that keep f64 and the asserts.
std::vector<std::string> makeCompileCommand(StringRef input, StringRef output);

} // namespace mlir::tfx

#endif // TFX_DRIVER_LOWER_H
