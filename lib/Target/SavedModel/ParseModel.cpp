#include "Model.h"
#include "tfx/Graph/GraphDef.h"
#include "llvm/Support/Path.h"

namespace mlir::tfx::saved_model {

constexpr llvm::StringLiteral kByteOrderMark = "\xEF\xBB\xBF";

Expected<std::unique_ptr<llvm::MemoryBuffer>> openFile(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return file.getError() == std::errc::no_such_file_or_directory
               ? error("{0}: the file is missing", path)
               : error("{0}: cannot read the file: {1}", path, file.getError().message());
  if ((*file)->getBuffer().starts_with("version https://git-lfs"))
    return error("{0}: this is a Git LFS pointer, not the file itself; run `git lfs pull`", path);
  return std::move(*file);
}

Error parseFile(const std::string &file, google::protobuf::Message &message) {
  auto buffer = openFile(file);
  if (!buffer)
    return buffer.takeError();
  StringRef bytes = (*buffer)->getBuffer();
  if (bytes.empty())
    return error("{0}: the file is empty", file);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return error("{0}: the text is UTF-16, not UTF-8; save it as UTF-8", file);

  // Of the messages in collections, only assets are ever looked at.
  auto findAnyType = [](StringRef name) {
    return name == "tensorflow.AssetFileDef" ? proto::AssetFileDef::descriptor()
                                             : proto::CheckpointState::descriptor();
  };
  bytes.consume_front(kByteOrderMark);
  Error failure = isBinaryProto(bytes) ? parseProto(bytes, message)
                                       : graph::mergeText(bytes, message, findAnyType);
  return failure ? error("{0}: {1}", file, toString(std::move(failure))) : Error::success();
}

// The first field decides, since people give a frozen graph a SavedModel's name, and the reverse.
Expected<ModelFiles::Kind> findKind(const std::string &file) {
  using Kind = ModelFiles::Kind;
  auto buffer = openFile(file);
  if (!buffer)
    return buffer.takeError();
  StringRef bytes = (*buffer)->getBuffer();
  bytes.consume_front(kByteOrderMark);
  bool isBinary = isBinaryProto(bytes);
  if (isBinary ? bytes.starts_with("\x0a") : bytes.ltrim().starts_with("node"))
    return Kind::GraphDef;
  if (bytes.ltrim().starts_with("meta_info_def"))
    return Kind::MetaGraph;
  bool isModel = llvm::sys::path::stem(file) == "saved_model" ||
                 (isBinary ? bytes.starts_with("\x08") : bytes.contains("meta_graphs"));
  return isModel ? Kind::SavedModel : Kind::GraphDef;
}

Error parseModel(const ModelFiles &files, proto::SavedModel &model) {
  google::protobuf::Message *message = &model;
  if (files.kind == ModelFiles::Kind::MetaGraph)
    message = model.add_meta_graphs();
  if (files.kind == ModelFiles::Kind::GraphDef)
    message = model.add_meta_graphs()->mutable_graph_def();
  if (Error failure = parseFile(files.graph, *message))
    return failure;
  auto hasNodes = [](const proto::MetaGraphDef &meta) { return meta.graph_def().node_size() > 0; };
  if (llvm::none_of(model.meta_graphs(), hasNodes))
    return error("{0}: the file holds no {1} with nodes", files.graph,
                 files.kind == ModelFiles::Kind::GraphDef ? "graph" : "MetaGraph");
  if (files.kind == ModelFiles::Kind::GraphDef)
    describePlainGraph(*model.mutable_meta_graphs(0), !files.checkpoint.empty());
  return Error::success();
}

} // namespace mlir::tfx::saved_model
