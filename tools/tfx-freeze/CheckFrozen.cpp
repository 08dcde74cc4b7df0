#include "CheckFrozen.h"

#include "Output.h"
#include "load-model/Check.h"
#include "tfx/Tools/Files.h"

namespace mlir::tfx {

namespace json = llvm::json;

static json::Object describeSignatures(const FrozenModel &frozen, ArrayRef<StateVariable> state) {
  json::Object signatures;
  for (const ModelSignature &signature : frozen.signatures) {
    std::map<std::string, std::string> variables;
    for (const StateVariable &variable : state)
      if (variable.signature == signature.name)
        variables[variable.input] = variable.output;
    signatures[signature.name] = describeForCheck(signature, variables);
  }
  return signatures;
}

LogicalResult checkFrozen(Summary &summary, FrozenModel::Format format, StringRef consumer,
                          StringRef sample) {
  auto addResults = [&](const std::string &folder, json::Array &results) {
    FrozenModel frozen;
    std::string path = folder + "/frozen";
    if (failed(frozen.make(*summary.model.module, format)) ||
        failed(writeFrozenModel(frozen, format, summary.files, path)))
      return failure();
    bool isFolder = format == FrozenModel::Format::SavedModel;
    for (StringRef kind : {StringRef(isFolder ? "saved_model" : "graph"), consumer})
      if (!kind.empty())
        results.push_back(
            json::Object{{"kind", toJson(kind)},
                         {"path", toJson(isFolder ? path + "/saved_model.pb" : path)},
                         {"tags", frozen.tags},
                         {"init", frozen.init.empty() ? json::Array() : json::Array{frozen.init}},
                         {"signatures", describeSignatures(frozen, summary.state)}});
    return writeFile(folder + "/state.npz", [&](raw_ostream &os) {
      return report("--check", writeInitialState(summary.state, os));
    });
  };
  return checkResults(summary.files, summary.model, sample, addResults, summary.check);
}

} // namespace mlir::tfx
