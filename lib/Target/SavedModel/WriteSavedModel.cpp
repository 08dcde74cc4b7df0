// The file of a frozen SavedModel. Its graph comes last, so that the rest can be read alone.

#include "Subgraph.h"
#include "tfx/SavedModel/FrozenModel.h"
#include "llvm/Support/DataExtractor.h"

#include <filesystem>
#include <set>

namespace mlir::tfx {

using namespace saved_model;

namespace {

constexpr llvm::StringLiteral kWriter = "tfx-freeze";

std::string encodeVersion() {
  proto::SavedModel model;
  model.set_saved_model_schema_version(1);
  return model.SerializeAsString();
}

void addPort(const ModelPort &port, const graph::Converter &converter,
             proto::SignatureDef::Entry &entry) {
  entry.set_key(port.key);
  proto::TensorInfo &info = *entry.mutable_value();
  info.set_name(port.tensor);
  info.set_dtype(graph::withoutRef(llvm::cantFail(converter.exportType(port.type))));
  *info.mutable_tensor_shape() = graph::Converter::exportShape(port.type);
}

void addSignature(const ModelSignature &signature, graph::Converter &converter,
                  proto::MetaGraphDef::SignatureEntry &entry) {
  entry.set_key(signature.name);
  proto::SignatureDef &def = *entry.mutable_value();
  def.set_method_name(signature.method.empty() ? "tensorflow/serving/predict" : signature.method);
  // Loaders refuse two feeds of one tensor, so an input has only its first key.
  for (const ModelPort &port : signature.inputs) {
    addPort(port, converter, *def.add_inputs());
    if (!port.defaultValue)
      continue;
    proto::SignatureDef::Default &fallback = *def.add_defaults();
    fallback.set_key(port.key);
    llvm::cantFail(converter.exportTensor(port.defaultValue, *fallback.mutable_value()));
  }
  for (const ModelPort &port : signature.outputs)
    addPort(port, converter, *def.add_outputs());
  for (const auto &[key, node] : signature.targets) {
    proto::SignatureDef::Entry &output = *def.add_outputs();
    output.set_key(key);
    output.mutable_value()->set_name(node);
  }
}

void addCustomOps(const proto::GraphDef &graph, proto::OpList &ops) {
  llvm::StringSet<> used;
  for (const proto::NodeDef &node : graph.node())
    used.insert(node.op());
  for (const proto::FunctionDef &function : graph.library().function())
    for (const proto::NodeDef &node : function.node_def())
      used.insert(node.op());
  proto::OpList known = graph::getExtraOps();
  for (const proto::OpDef &op : known.op())
    if (used.contains(op.name()))
      *ops.add_op() = op;
}

/// The fields of the first MetaGraph that come before its graph.
bool readHead(StringRef bytes, proto::MetaGraphDef &head) {
  if (!bytes.consume_front(encodeVersion()))
    return false;
  llvm::DataExtractor data(bytes, /*IsLittleEndian=*/true, 0);
  llvm::DataExtractor::Cursor cursor(0);
  data.getULEB128(cursor);
  uint64_t size = data.getULEB128(cursor);
  uint64_t start = cursor.tell();
  uint64_t end = start;
  while (data.getULEB128(cursor) >> 3 != proto::MetaGraphDef::kGraphDefFieldNumber && cursor) {
    data.skip(cursor, data.getULEB128(cursor));
    end = cursor.tell();
  }
  return !llvm::errorToBool(cursor.takeError()) && start + size == bytes.size() &&
         head.ParseFromString(bytes.slice(start, end).str());
}

} // namespace

llvm::Error FrozenModel::write(raw_ostream &os) const {
  if (!weights)
    return writeGraphDef(graph, os, /*binary=*/false);
  if (format != Format::SavedModel)
    return weights->write(graph, os);

  proto::MetaGraphDef meta;
  proto::MetaGraphDef::Info &info = *meta.mutable_meta_info_def();
  info.set_meta_graph_version(kWriter.str());
  info.mutable_tags()->Assign(tags.begin(), tags.end());
  addCustomOps(graph, *info.mutable_stripped_op_list());
  graph::Converter converter(context);
  for (const ModelSignature &signature : signatures)
    addSignature(signature, converter, *meta.add_signature_def());
  if (!init.empty())
    addSignature({.name = kInitSignature.str(),
                  .function = nullptr,
                  .targets = {{kInitSignature.str(), init}}},
                 converter, *meta.add_signature_def());
  for (const auto &[tensor, name] : assetTensors) {
    proto::AssetFileDef &asset = *meta.add_asset_file_def();
    asset.mutable_tensor_info()->set_name(tensor);
    asset.set_filename(name);
  }

  size_t total = 0;
  Error failure = weights->write(graph, os, [&](size_t size) {
    std::string head = meta.SerializeAsString() +
                       graph::encodeFieldStart(proto::MetaGraphDef::kGraphDefFieldNumber, size);
    std::string start =
        encodeVersion() +
        graph::encodeFieldStart(proto::SavedModel::kMetaGraphsFieldNumber, head.size() + size);
    total = start.size() + head.size() + size;
    os << start << head;
  });
  if (failure || total <= graph::kMaxMessageBytes)
    return failure;
  return error("the model takes {0} bytes, above protobuf's limit of 2 GB", total);
}

bool FrozenModel::isOwnFolder(StringRef folder, StringRef other) {
  namespace fs = std::filesystem;
  auto file = llvm::expectedToOptional(openFile((folder + "/saved_model.pb").str()));
  proto::MetaGraphDef head;
  if (file && (!readHead((*file)->getBuffer(), head) ||
               head.meta_info_def().meta_graph_version() != kWriter))
    return false;
  std::set<fs::path> own = {other.str()};
  if (file)
    own.insert("saved_model.pb");
  for (const proto::AssetFileDef &asset : head.asset_file_def())
    own.insert(fs::path("assets") / asset.filename());
  std::error_code code;
  for (fs::recursive_directory_iterator entry(folder.str(), code), end; !code && entry != end;
       entry.increment(code)) {
    fs::path name = entry->path().lexically_relative(folder.str());
    if (own.contains(name) || name.string().starts_with(".tfx-"))
      entry.disable_recursion_pending();
    else if (!file || !fs::is_directory(entry->symlink_status(code)))
      return false;
  }
  return !code;
}

} // namespace mlir::tfx
