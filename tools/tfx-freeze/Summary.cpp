#include "Summary.h"

#include "load-model/ModelTool.h"
#include "tfx/Conversion/Nodes.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Dialect/TFSignatures.h"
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

json::Value orNull(StringRef text) { return text.empty() ? nullptr : toJson(text); }

json::Array toArray(const auto &texts) { return json::Array(llvm::map_range(texts, toJson)); }

json::Array toJsonPorts(ArrayRef<ModelPort> ports) {
  json::Array all;
  for (const ModelPort &port : ports) {
    json::Array sizes;
    for (int64_t size : port.type.hasRank() ? port.type.getShape() : ArrayRef<int64_t>())
      sizes.push_back(ShapedType::isDynamic(size) ? json::Value(nullptr) : size);
    for (const std::string &key :
         llvm::concat<const std::string>(ArrayRef(port.key), port.otherKeys))
      all.push_back(
          json::Object{{"key", toJson(key)},
                       {"tensor", orNull(port.tensor)},
                       {"dtype", StringRef(describeTensor(port.type)).split(' ').first.str()},
                       {"shape", port.type.hasRank() ? json::Value(json::Array(sizes)) : nullptr},
                       {"optional", port.isOptional}});
  }
  return all;
}

json::Object describeSignature(const ModelSignature &signature, ArrayRef<StateVariable> state) {
  json::Array variables;
  for (const StateVariable &variable : state)
    if (variable.signature == signature.name)
      variables.push_back(json::Object{{"variable", toJson(variable.name)},
                                       {"input", toJson(variable.input)},
                                       {"output", orNull(variable.output)}});
  return json::Object{{"signature", toJson(signature.name)},
                      {"inputs", toJsonPorts(signature.inputs)},
                      {"outputs", toJsonPorts(signature.outputs)},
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
  if (std::optional<double> largest = check.getNumber("largest_difference"))
    os << "check   largest difference " << llvm::format("%.3g", *largest) << ", over "
       << check.getInteger("calls").value_or(0) << " calls\n";
  if (std::optional<StringRef> cause = check.getString("not_done"))
    os << "check   not done: " << *cause << '\n';
}

void Summary::printJson(raw_ostream &os) const {
  json::Object all = describeSignature(signatures[0], state);
  json::Array others;
  for (const ModelSignature &signature : llvm::drop_begin(signatures))
    others.push_back(describeSignature(signature, state));
  json::Array fixed;
  for (const auto &[key, input] : model.fixedInputs)
    fixed.push_back(
        json::Object{{"key", toJson(key)},
                     {"value", input.isDefault ? orNull(input.value) : toJson(input.value)},
                     {"default", input.isDefault}});
  json::Array assets;
  for (const auto &[path, isEmbedded] : findAssets(*this))
    assets.push_back(json::Object{{"path", toJson(path)}, {"embedded", isEmbedded}});
  auto [count, bytes] = countFrozen(*this);

  all["other_signatures"] = std::move(others);
  all["omitted_signatures"] = toArray(model.signaturesLeftOut);
  all["graph"] = toJson(files.graph);
  all["version"] = orNull(files.version);
  all["checkpoint"] = orNull(files.checkpoint);
  all["later_checkpoint"] = orNull(files.laterCheckpoint);
  all["initial_state"] = orNull(stateFile);
  all["fixed"] = std::move(fixed);
  all["frozen"] = json::Object{{"variables", count}, {"bytes", bytes}};
  all["kept"] = toArray(findKeptVariables(*model.module));
  all["assets"] = std::move(assets);
  all["custom_ops"] = toArray(findCustomOps(*model.module));
  all["init"] = orNull(init);
  all["warnings"] = toArray(warnings);
  all["check"] = check.empty() ? nullptr : json::Value(json::Object(check));
  os << llvm::formatv("{0:2}\n", json::Value(std::move(all)));
}

} // namespace mlir::tfx
