// Writes what tfx-freeze-check needs, whose docstring describes the plan, and runs it.

#include "Check.h"

#include "Output.h"
#include "tfx/Passes.h"
#include "tfx/Tools/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace mlir::tfx {
namespace {

namespace json = llvm::json;
using Format = FrozenModel::Format;
using Tensors = std::map<std::string, std::string>;

json::Object toObject(const Tensors &tensors) {
  json::Object object;
  for (const auto &[key, tensor] : tensors)
    object[key] = tensor;
  return object;
}

json::Object describePorts(ArrayRef<ModelPort> ports) {
  json::Object object;
  for (const ModelPort &port : ports)
    object[port.key] = port.tensor;
  return object;
}

json::Object describeOriginal(const ModelFiles &files, const LoadedModel &model) {
  json::Object signatures;
  for (const auto &[name, signature] : model.signatures)
    signatures[name] = json::Object{{"inputs", toObject(signature.inputs)},
                                    {"outputs", toObject(signature.outputs)}};
  json::Object fixed;
  for (const auto &[key, input] : model.fixedInputs)
    if (!input.isDefault)
      fixed[input.tensor] = toJson(input.value);
  constexpr std::array kKinds = {"saved_model", "meta_graph", "graph"};
  return json::Object{{"kind", kKinds[static_cast<size_t>(files.kind)]},
                      {"path", toJson(files.graph)},
                      {"checkpoint", toJson(files.hasOwnCheckpoint() ? "" : files.checkpoint)},
                      {"tags", model.tags},
                      {"init", model.initNodes},
                      {"signatures", std::move(signatures)},
                      {"fixed", std::move(fixed)}};
}

class CheckPlan {
public:
  CheckPlan(const Summary &summary, const std::string &folder) : summary(summary), folder(folder) {
    programs.push_back(describeOriginal(summary.files, summary.model));
  }

  /// `cuts` names the tensors that the next program starts and ends at.
  LogicalResult add(ModuleOp module, Format format, ArrayRef<StateVariable> state,
                    const Tensors &cuts = {}) {
    FrozenModel frozen;
    bool isFolder = format == Format::SavedModel;
    std::string path = folder + "/" + std::to_string(programs.size());
    if (failed(frozen.make(module, format)) ||
        failed(writeFrozenModel(frozen, format, summary.files, path)))
      return failure();
    json::Object signatures;
    for (const ModelSignature &signature : frozen.signatures) {
      json::Object variables;
      for (const StateVariable &variable : state)
        if (variable.signature == signature.name)
          variables[variable.input] = variable.output;
      signatures[signature.name] = json::Object{{"inputs", describePorts(signature.inputs)},
                                                {"outputs", describePorts(signature.outputs)},
                                                {"state", std::move(variables)},
                                                {"cuts", toObject(cuts)}};
    }
    programs.push_back(
        json::Object{{"kind", isFolder ? "saved_model" : "graph"},
                     {"path", toJson(isFolder ? path + "/saved_model.pb" : path)},
                     {"tags", frozen.tags},
                     {"init", frozen.init.empty() ? json::Array() : json::Array{frozen.init}},
                     {"signatures", std::move(signatures)}});
    return success();
  }

  /// Only the inlined graph has the inner nodes, so it stands between the original and the result.
  LogicalResult addUncut(ModuleOp uncut) {
    Tensors cuts;
    for (StringRef name :
         llvm::concat<const std::string>(summary.model.innerInputs, summary.model.innerOutputs)) {
      name.consume_back(":0");
      cuts[name.str()] = name;
    }
    if (failed(runPass(uncut,
                       createFreezeAssetsPass({.savedModelDir = summary.files.locateAsset("")}))))
      return failure();
    return add(uncut, Format::Binary, {}, cuts);
  }

  json::Array programs;

private:
  const Summary &summary;
  const std::string &folder;
};

LogicalResult runScript(const std::string &folder, json::Object &found) {
  std::string self = llvm::sys::fs::getMainExecutable("", reinterpret_cast<void *>(&runScript));
  std::string script = (llvm::sys::path::parent_path(self) + "/tfx-freeze-check").str();
  std::string why;
  // Standard output may be the result.
  int status = llvm::sys::ExecuteAndWait(script, {script, folder}, std::nullopt,
                                         {std::nullopt, StringRef(), std::nullopt}, 0, 0, &why);
  // With status 1, the script has said what is wrong.
  if (status == 1)
    return failure();
  auto file = llvm::MemoryBuffer::getFile(folder + "/found.json");
  auto value = status == 0 && file ? llvm::expectedToOptional(json::parse((*file)->getBuffer()))
                                   : std::nullopt;
  if (!value || !value->getAsObject())
    return report(script, llvm::createStringError("--check needs python3 with TensorFlow: " + why));
  found = *value->getAsObject();
  return success();
}

} // namespace

LogicalResult checkOnTensorFlow(Summary &summary, Format format, StringRef sample) {
  return withTemporaryFolder([&](const std::string &folder) {
    CheckPlan plan(summary, folder);
    auto writePlan = [&](raw_ostream &os) {
      os << json::Value(
          json::Object{{"programs", std::move(plan.programs)}, {"sample", toJson(sample)}});
      return success();
    };
    auto writeState = [&](raw_ostream &os) {
      return report("--check", writeInitialState(summary.state, os));
    };
    return success((!summary.model.uncut || succeeded(plan.addUncut(*summary.model.uncut))) &&
                   succeeded(plan.add(*summary.model.module, format, summary.state)) &&
                   succeeded(writeFile(folder + "/plan.json", writePlan)) &&
                   succeeded(writeFile(folder + "/state.npz", writeState)) &&
                   succeeded(runScript(folder, summary.check)));
  });
}

} // namespace mlir::tfx
