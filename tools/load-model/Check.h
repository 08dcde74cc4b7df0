// `--check`: writes a plan, which tools/tfx_compare/plan.py describes, and has tfx-compare carry it
// out.

#ifndef TFX_TOOLS_LOAD_MODEL_CHECK_H
#define TFX_TOOLS_LOAD_MODEL_CHECK_H

#include "Json.h"
#include "LoadModel.h"

namespace mlir::tfx {

/// A signature of a program in the plan. `state` gives for the key of an input the key of the
/// output that feeds it in the next call, or an empty one.
llvm::json::Object describeForCheck(const ModelSignature &signature,
                                    const std::map<std::string, std::string> &state = {});

/// Writes the tool's results into `folder`, with `state.npz` if they take state, and adds to
/// `results` the programs that run them.
using AddResults =
    function_ref<LogicalResult(const std::string &folder, llvm::json::Array &results)>;

/// Runs the original model and the results. Fails if they differ, and otherwise sets `found`.
/// `sample` names an `.npz` file with inputs, or is empty.
LogicalResult checkResults(const ModelFiles &files, const LoadedModel &model, StringRef sample,
                           AddResults addResults, llvm::json::Object &found);

/// The lines of a summary that say what was found.
void printCheck(const llvm::json::Object &found, raw_ostream &os);

} // namespace mlir::tfx

#endif // TFX_TOOLS_LOAD_MODEL_CHECK_H
