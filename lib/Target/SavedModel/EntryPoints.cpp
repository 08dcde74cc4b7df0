#include "Model.h"
#include "tfx/Graph/GraphDef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

namespace mlir::tfx {
namespace saved_model {
namespace {

using TagSet = std::set<std::string>;
using Signatures = std::map<std::string, const proto::SignatureDef *>;

TagSet getTags(const proto::MetaGraphDef &meta) {
  return {meta.meta_info_def().tags().begin(), meta.meta_info_def().tags().end()};
}

/// The order in the file is that of a hash table.
auto sortByKey(const auto &entries) {
  std::map<std::string, decltype(&entries[0].value())> sorted;
  for (const auto &entry : entries)
    sorted[entry.key()] = &entry.value();
  return sorted;
}

Signatures getSignatures(const proto::MetaGraphDef &meta) {
  Signatures signatures = sortByKey(meta.signature_def());
  std::erase_if(signatures, [](auto &entry) { return entry.first.starts_with("__saved_model_"); });
  return signatures;
}

const proto::CollectionDef &getCollection(const proto::MetaGraphDef &meta, StringRef key) {
  for (const auto &entry : meta.collection_def())
    if (entry.key() == key)
      return entry.value();
  return proto::CollectionDef::default_instance();
}

/// A sparse or composite tensor gives a port for each of its parts.
void addPorts(const std::string &key, const proto::TensorInfo &info, std::vector<Port> &ports) {
  if (info.has_coo_sparse()) {
    ports.push_back({key + "/indices", info.coo_sparse().indices_tensor_name()});
    ports.push_back({key + "/values", info.coo_sparse().values_tensor_name()});
    ports.push_back({key + "/dense_shape", info.coo_sparse().dense_shape_tensor_name()});
  } else if (info.has_composite_tensor()) {
    for (auto [index, part] : llvm::enumerate(info.composite_tensor().components()))
      addPorts(key + "/" + std::to_string(index), part, ports);
  } else {
    ports.push_back({key, info.name(), &info.tensor_shape()});
  }
}

EntryPoint describe(const std::string &name, const proto::SignatureDef &signature) {
  EntryPoint entry;
  entry.name = name;
  entry.method = signature.method_name();
  for (const auto &[key, info] : sortByKey(signature.inputs()))
    addPorts(key, *info, entry.inputs);
  auto defaults = sortByKey(signature.defaults());
  for (Port &port : entry.inputs)
    port.defaultValue = defaults[port.key];
  for (const auto &[key, info] : sortByKey(signature.outputs())) {
    bool isOp = info->dtype() == proto::DT_INVALID && !info->name().empty() &&
                !StringRef(info->name()).contains(':');
    if (!isOp) {
      addPorts(key, *info, entry.outputs);
      continue;
    }
    entry.targets.push_back(info->name());
    entry.targetKeys.push_back(key);
  }
  return entry;
}

void printTensor(StringRef role, StringRef key, const proto::TensorInfo &info, raw_ostream &os) {
  os << "    " << role << ' ' << key << ": ";
  if (info.has_composite_tensor()) {
    os << "composite of " << info.composite_tensor().components_size() << " tensors\n";
    return;
  }
  os << (info.has_coo_sparse() ? "sparse " : "")
     << describeTensor(info.dtype(), info.tensor_shape()) << '\n';
}

} // namespace

Expected<proto::MetaGraphDef &> chooseMetaGraph(proto::SavedModel &model,
                                                ArrayRef<std::string> tags) {
  TagSet wanted = tags.empty() ? TagSet{"serve"} : TagSet(tags.begin(), tags.end());
  wanted.erase("");
  SmallVector<std::string> choices;
  SmallVector<proto::MetaGraphDef *> served;
  for (proto::MetaGraphDef &meta : *model.mutable_meta_graphs()) {
    TagSet own = getTags(meta);
    if (own == wanted)
      return meta;
    if (own.contains("serve") || model.meta_graphs_size() == 1)
      served.push_back(&meta);
    choices.push_back("'" + llvm::join(own, ",") + "'");
  }
  if (!tags.empty() && !wanted.empty())
    return error("no MetaGraph has the tags '{0}'; the model has: {1}", llvm::join(tags, ","),
                 llvm::join(choices, ", "));
  if (served.size() == 1)
    return *served[0];
  return error("the model has several MetaGraphs; choose one with --tags, from: {0}",
               llvm::join(choices, ", "));
}

SmallVector<std::string> getSignatureNames(const proto::MetaGraphDef &meta) {
  Signatures signatures = getSignatures(meta);
  return llvm::to_vector_of<std::string>(llvm::make_first_range(signatures));
}

Expected<std::vector<EntryPoint>> chooseEntryPoints(const proto::MetaGraphDef &meta,
                                                    const SavedModelOptions &options) {
  Signatures signatures = getSignatures(meta);
  std::string choices =
      signatures.empty() ? "(none)" : llvm::join(llvm::make_first_range(signatures), ", ");
  std::set<std::string> names(options.signatures.begin(), options.signatures.end());
  bool isCut = !options.inputs.empty() || !options.outputs.empty();
  if (names.empty() && signatures.contains(kDefaultSignature.str()))
    names.insert(kDefaultSignature.str());
  if (names.empty() && (signatures.size() == 1 || (options.allowsSeveralSignatures && !isCut)))
    llvm::copy(llvm::make_first_range(signatures), std::inserter(names, names.end()));

  std::vector<EntryPoint> entries;
  for (const std::string &name : names) {
    if (!signatures.contains(name))
      return error("there is no signature '{0}'; the model has: {1}", name, choices);
    entries.push_back(describe(name, *signatures[name]));
  }
  if (isCut && entries.size() > 1)
    return error("--inputs and --outputs go with at most one signature");
  if (entries.empty() && !options.outputs.empty())
    entries.emplace_back().name = kDefaultSignature;
  if (!entries.empty())
    return entries;
  if (signatures.empty())
    return error("the model has no signature. Name the nodes to compute with --outputs, which "
                 "--list-nodes shows, or import "
                 "a function that is no signature with `tfx-import`");
  return error("the model has several signatures; choose one with --signature, from: {0}", choices);
}

std::vector<proto::VariableDef> getVariables(const proto::MetaGraphDef &meta,
                                             StringRef collection) {
  std::vector<proto::VariableDef> variables;
  for (const std::string &bytes : getCollection(meta, collection).bytes_list().value())
    if (!variables.emplace_back().ParseFromString(bytes))
      variables.pop_back();
  return variables;
}

std::vector<std::string> getNodes(const proto::MetaGraphDef &meta, StringRef collection) {
  const auto &names = getCollection(meta, collection).node_list().value();
  return {names.begin(), names.end()};
}

std::vector<std::string> findInitNodes(const proto::MetaGraphDef &meta) {
  for (const auto &entry : meta.signature_def())
    if (entry.key() == kInitSignature && entry.value().outputs_size() == 1)
      return {entry.value().outputs(0).value().name()};
  for (StringRef key : {"saved_model_main_op", "legacy_init_op"})
    if (std::vector<std::string> nodes = getNodes(meta, key); !nodes.empty())
      return nodes;
  // Nothing says what to run, so do what `tf.saved_model.load` does then.
  std::vector<std::string> nodes = getNodes(meta, "table_initializer");
  for (const proto::VariableDef &variable : getVariables(meta, "local_variables"))
    if (!variable.initializer_name().empty())
      nodes.push_back(variable.initializer_name());
  return nodes;
}

Expected<std::vector<Port>> findAssets(const proto::MetaGraphDef &meta) {
  std::vector<proto::AssetFileDef> files(meta.asset_file_def().begin(),
                                         meta.asset_file_def().end());
  if (files.empty())
    for (const auto &packed : getCollection(meta, "saved_model_assets").any_list().value())
      if (!files.emplace_back().ParseFromString(packed.value()))
        return error("the list of assets is damaged");

  namespace path = llvm::sys::path;
  std::vector<Port> assets;
  for (const proto::AssetFileDef &file : files) {
    StringRef name = file.filename();
    auto steps = llvm::make_range(path::begin(name, path::Style::windows), path::end(name));
    if (path::has_root_directory(name, path::Style::windows) || name.contains('\0') ||
        llvm::is_contained(steps, ".."))
      return error("the name of the asset '{0}' leads outside the model's folder of assets", name);
    assets.push_back({"assets/" + file.filename(), file.tensor_info().name(), nullptr, true});
  }
  return assets;
}

} // namespace saved_model

llvm::Error listSavedModel(const ModelFiles &files, raw_ostream &os) {
  using namespace saved_model;
  proto::SavedModel model;
  if (Error failure = parseModel(files, model))
    return failure;
  for (const proto::MetaGraphDef &meta : model.meta_graphs()) {
    os << "tags " << (getTags(meta).empty() ? "(none)" : llvm::join(getTags(meta), ",")) << '\n';
    Signatures signatures = getSignatures(meta);
    if (signatures.empty())
      os << "  no signature\n";
    for (const auto &[name, signature] : signatures) {
      os << "  signature " << name << '\n';
      for (const auto &[key, info] : sortByKey(signature->inputs()))
        printTensor("input", key, *info, os);
      for (const auto &[key, info] : sortByKey(signature->outputs()))
        printTensor("output", key, *info, os);
    }
  }
  return Error::success();
}

} // namespace mlir::tfx
