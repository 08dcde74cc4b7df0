#include "Summary.h"

#include "load-model/Check.h"
#include "load-model/ModelTool.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Dialect/TFSignatures.h"
#include "tfx/Support/Nodes.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace mlir::tfx {
namespace {

namespace json = llvm::json;
using namespace tf_saved_model;

std::set<StringRef> findCustomOps(ModuleOp module) {
  std::set<StringRef> names;
  module.walk([&](Operation *op) {
    if (StringRef name = op->getName().getStringRef();
        name.consume_front("tf.") && !op->isRegistered() && !TF::findOpSignature(name))
      names.insert(name);
  });
  return names;
}

/// How many variables became constants, and their bytes.
std::pair<size_t, uint64_t> countFrozen(const Summary &summary) {
  DenseMap<StringAttr, uint64_t> frozen = summary.model.variables;
  for (auto tensor : summary.model.module.get().getOps<GlobalTensorOp>())
    frozen.erase(tensor.getSymNameAttr());
  for (const StateVariable &variable : summary.state)
    frozen.erase(variable.name);
  return {frozen.size(), llvm::sum_of(llvm::make_second_range(frozen), uint64_t{0})};
}

/// The path of each, and whether the graph holds its content.
std::vector<std::pair<std::string, bool>> findAssets(const Summary &summary) {
  std::vector<std::pair<std::string, bool>> assets;
  assets.reserve(summary.model.embeddedAssets.size());
  for (const std::string &name : summary.model.embeddedAssets)
    assets.emplace_back(summary.files.locateAsset(name), true);
  for (auto asset : summary.model.module.get().getOps<AssetOp>())
    assets.emplace_back(summary.files.locateAsset(asset.getFilename()), false);
  return assets;
}

void printPort(StringRef role, const ModelPort &port, raw_ostream &os) {
  for (const std::string &key : llvm::concat<const std::string>(ArrayRef(port.key), port.otherKeys))
    os << role << key << ": " << (port.tensor.empty() ? "" : "tensor " + port.tensor + ", ")
       << describeTensor(port.type) << (port.isOptional ? ", optional" : "") << '\n';
}

json::Object describeSignature(const ModelSignature &signature, ArrayRef<StateVariable> state) {
  json::Array variables;
  for (const StateVariable &variable : state)
    if (variable.signature == signature.name)
      variables.push_back(json::Object{{"variable", toJson(variable.name)},
                                       {"input", toJson(variable.input)},
                                       {"output", toJsonOrNull(variable.output)}});
  return json::Object{{"signature", toJson(signature.name)},
                      {"inputs", describePorts(signature.inputs)},
                      {"outputs", describePorts(signature.outputs)},
                      {"state", std::move(variables)}};
}

} // namespace

std::vector<std::string> findKeptVariables(ModuleOp module) {
  std::vector<std::string> kept;
  for (auto tensor : module.getOps<GlobalTensorOp>())
    kept.push_back(tensor.getSymName().str());
  // A function can make a variable for itself, which no pass sees as the model's.
  module.walk([&](Operation *op) {
    if (llvm::is_contained({"tf.VarHandleOp", "tf.Variable", "tf.VariableV2"},
                           op->getName().getStringRef()))
      kept.emplace_back(getNodeName(op->getLoc()));
  });
  return kept;
}

void Summary::print(raw_ostream &os) const {
  printSource(files, os);
  for (const ModelSignature &signature : signatures) {
    if (isSavedModel || signatures.size() > 1)
      os << "signature " << signature.name << '\n';
    for (const ModelPort &port : signature.inputs)
      printPort("input   ", port, os);
    for (const ModelPort &port : signature.outputs)
      printPort("output  ", port, os);
    for (const StateVariable &variable : state)
      if (variable.signature == signature.name && !variable.output.empty())
        os << "state   " << variable.input << ": feed the last call's " << variable.output << '\n';
  }
  if (!state.empty())
    os << "        "
       << (stateFile.empty() ? "`--initial-state FILE.npz` writes" : stateFile + " has")
       << " the values for the first call\n";
  for (const std::string &name :
       isSavedModel ? model.signaturesLeftOut : std::vector<std::string>())
    os << "omitted signature " << name << "; --signature takes several\n";
  printFixedInputs(model, os);

  auto [count, bytes] = countFrozen(*this);
  os << llvm::formatv("frozen  {0} variable{1}, {2:N} bytes\n", count, count == 1 ? "" : "s",
                      bytes);
  if (size_t dropped = model.droppedAsserts; dropped != 0)
    os << "dropped " << dropped << (dropped == 1 ? " check" : " checks")
       << " (Assert or CheckNumerics), so a bad input raises no error\n";
  for (const std::string &name : findKeptVariables(*model.module))
    os << "kept    " << name << '\n';
  for (const auto &[path, isEmbedded] : findAssets(*this))
    os << "asset   " << path
       << (isEmbedded     ? ", embedded"
           : isSavedModel ? ", copied"
                          : "")
       << '\n';
  for (StringRef name : findCustomOps(*model.module))
    os << "custom  op " << name << ", whose kernel the next program must have\n";
  os << "init    "
     << (init.empty()   ? "not needed"
         : isSavedModel ? "runs when the model is loaded"
                        : "run " + init + " once, before the first call")
     << '\n';
  printCheck(check, os);
}

void Summary::printJson(StringRef resultPath) const {
  json::Object all = describeSignature(signatures[0], state);
  json::Array others;
  for (const ModelSignature &signature : llvm::drop_begin(signatures))
    others.push_back(describeSignature(signature, state));
  json::Array assets;
  for (const auto &[path, isEmbedded] : findAssets(*this))
    assets.push_back(json::Object{{"path", toJson(path)}, {"embedded", isEmbedded}});
  auto [count, bytes] = countFrozen(*this);

  all["other_signatures"] = std::move(others);
  all["omitted_signatures"] = toJsonArray(model.signaturesLeftOut);
  all["initial_state"] = toJsonOrNull(stateFile);
  all["frozen"] = json::Object{{"variables", count}, {"bytes", bytes}};
  all["dropped_checks"] = model.droppedAsserts;
  all["kept"] = toJsonArray(findKeptVariables(*model.module));
  all["assets"] = std::move(assets);
  all["custom_ops"] = toJsonArray(findCustomOps(*model.module));
  all["init"] = toJsonOrNull(init);
  all["warnings"] = toJsonArray(warnings);
  describeSource(files, model, check, all);
  printJsonSummary(std::move(all), resultPath);
}

} // namespace mlir::tfx
