#include "Check.h"

#include "tfx/Passes.h"
#include "tfx/Tools/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace mlir::tfx {
namespace {

namespace json = llvm::json;
using Tensors = std::map<std::string, std::string>;

json::Object toObject(const Tensors &tensors) {
  json::Object object;
  for (const auto &[key, tensor] : tensors)
    object[key] = tensor;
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
      fixed[input.tensor] = json::Array{toJson(input.value), json::Array(input.shape)};
  constexpr std::array kKinds = {"saved_model", "meta_graph", "graph"};
  return json::Object{{"kind", kKinds[static_cast<size_t>(files.kind)]},
                      {"path", toJson(files.graph)},
                      {"checkpoint", toJson(files.hasOwnCheckpoint() ? "" : files.checkpoint)},
                      {"tags", model.tags},
                      {"init", model.initNodes},
                      {"signatures", std::move(signatures)},
                      {"fixed", std::move(fixed)}};
}

/// Only the inlined graph has the inner nodes, so it stands between the original and the results.
LogicalResult addUncut(const ModelFiles &files, const LoadedModel &model, const std::string &path,
                       json::Array &references) {
  Tensors cuts;
  for (StringRef name : llvm::concat<const std::string>(model.innerInputs, model.innerOutputs)) {
    name.consume_back(":0");
    cuts[name.str()] = name;
  }
  FrozenModel frozen;
  if (failed(runPass(*model.uncut,
                     createFreezeAssetsPass({.savedModelDir = files.locateAsset("")}))) ||
      failed(frozen.make(*model.uncut, FrozenModel::Format::Binary)) ||
      failed(writeFile(path, [&](raw_ostream &os) { return report(path, frozen.write(os)); })))
    return failure();
  json::Object signature = describeForCheck(frozen.signatures[0]);
  signature["cuts"] = toObject(cuts);
  references.push_back(json::Object{
      {"kind", "graph"},
      {"path", toJson(path)},
      {"init", frozen.init.empty() ? json::Array() : json::Array{frozen.init}},
      {"signatures", json::Object{{frozen.signatures[0].name, std::move(signature)}}}});
  return success();
}

LogicalResult runScript(const std::string &folder, json::Object &found) {
  std::string self = llvm::sys::fs::getMainExecutable("", reinterpret_cast<void *>(&runScript));
  std::string script = (llvm::sys::path::parent_path(self) + "/tfx-compare").str();
  std::string why;
  // Standard output may be the result.
  int status = llvm::sys::ExecuteAndWait(script, {script, folder}, std::nullopt,
                                         {std::nullopt, StringRef(), std::nullopt}, 0, 0, &why);
  // With status 1, the script has said what is wrong.
  if (status == 1)
    return failure();
  if (status == -2)
    return report("--check", llvm::createStringError("a program that it runs crashed: " + why));
  auto file = llvm::MemoryBuffer::getFile(folder + "/found.json");
  auto value = status == 0 && file ? llvm::expectedToOptional(json::parse((*file)->getBuffer()))
                                   : std::nullopt;
  if (!value || !value->getAsObject())
    return report(script, llvm::createStringError("--check needs python3 with TensorFlow: " + why));
  found = *value->getAsObject();
  return success();
}

} // namespace

json::Object describeForCheck(const ModelSignature &signature, const Tensors &state) {
  json::Object described{{"state", toObject(state)}};
  json::Object allTypes;
  for (auto [role, ports] :
       {std::pair("inputs", &signature.inputs), {"outputs", &signature.outputs}}) {
    json::Object names;
    json::Object types;
    for (const ModelPort &port : *ports) {
      names[port.key] = port.tensor;
      types[port.key] = describeType(port);
    }
    described[role] = std::move(names);
    allTypes[role] = std::move(types);
  }
  described["types"] = std::move(allTypes);
  return described;
}

LogicalResult checkResults(const ModelFiles &files, const LoadedModel &model, StringRef sample,
                           AddResults addResults, json::Object &found) {
  return withTemporaryFolder([&](const std::string &folder) {
    json::Array references;
    references.push_back(describeOriginal(files, model));
    json::Array results;
    auto writePlan = [&](raw_ostream &os) {
      os << json::Value(json::Object{{"references", std::move(references)},
                                     {"results", std::move(results)},
                                     {"sample", toJson(sample)}});
      return success();
    };
    return success(
        (!model.uncut || succeeded(addUncut(files, model, folder + "/uncut.pb", references))) &&
        succeeded(addResults(folder, results)) &&
        succeeded(writeFile(folder + "/plan.json", writePlan)) &&
        succeeded(runScript(folder, found)));
  });
}

void printCheck(const json::Object &found, raw_ostream &os) {
  if (std::optional<double> largest = found.getNumber("largest_difference")) {
    os << "check   largest difference " << llvm::format("%.3g", *largest) << ", over "
       << found.getInteger("calls").value_or(0) << " calls";
    SmallVector<StringRef> programs;
    if (const json::Array *titles = found.getArray("ran_in"))
      for (const json::Value &title : *titles)
        programs.push_back(title.getAsString().value_or(""));
    if (std::string all = llvm::join(programs, " and "); all != "TensorFlow")
      os << ", in " << all;
    os << '\n';
  }
  if (std::optional<StringRef> cause = found.getString("not_done"))
    os << "check   not done: " << *cause << '\n';
}

} // namespace mlir::tfx
