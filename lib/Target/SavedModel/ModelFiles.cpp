#include "Model.h"
#include "tfx/Graph/GraphDef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace mlir::tfx {
namespace saved_model {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::string joinPath(StringRef folder, const Twine &name) {
  return std::filesystem::path(folder.str()) / name.str();
}

std::string getFolder(StringRef file) {
  return path::has_parent_path(file) ? path::parent_path(file).str() : ".";
}

/// Sorted.
std::vector<std::string> listFolder(StringRef folder) {
  std::vector<std::string> names;
  std::error_code code;
  for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code))
    names.push_back(path::filename(entry->path()).str());
  llvm::sort(names);
  return names;
}

/// Skips the fields that our messages leave out, as the binary parser does.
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
  bytes.consume_front("\xEF\xBB\xBF");
  Error failure = isBinaryProto(bytes) ? parseProto(bytes, message)
                                       : graph::mergeText(bytes, message, findAnyType);
  return failure ? error("{0}: {1}", file, toString(std::move(failure))) : Error::success();
}

ModelFiles fromGraphFile(const std::string &file) {
  ModelFiles files{file, joinPath(getFolder(file), "variables/variables"), getFolder(file)};
  if (files.isMetaGraph())
    files.checkpoint = StringRef(file).rsplit('.').first.str();
  return files;
}

std::optional<ModelFiles> findSavedModel(StringRef folder) {
  for (const char *name : {"saved_model.pb", "saved_model.pbtxt"})
    if (std::string file = joinPath(folder, name); fs::exists(file))
      return fromGraphFile(file);
  return std::nullopt;
}

/// The file `checkpoint` names the latest one. The folder may have moved since it was written.
Expected<ModelFiles> findCheckpoint(StringRef folder, ArrayRef<std::string> graphs) {
  proto::CheckpointState state;
  if (std::string file = joinPath(folder, "checkpoint"); fs::is_regular_file(file))
    if (Error failure = parseFile(file, state))
      return failure;
  std::string latest =
      joinPath(folder, path::filename(state.model_checkpoint_path(), path::Style::windows));
  if (fs::exists(latest + ".meta"))
    return fromGraphFile(latest + ".meta");
  if (graphs.size() > 1)
    return error("the folder has several graphs; name one of: {0}", llvm::join(graphs, ", "));
  ModelFiles files = fromGraphFile(joinPath(folder, graphs[0]));
  if (fs::exists(latest + ".index"))
    files.checkpoint = latest;
  return files;
}

Expected<ModelFiles> findInFolder(StringRef folder) {
  if (std::optional<ModelFiles> files = findSavedModel(folder))
    return *files;
  if (fs::exists(joinPath(folder, "saved_model.cpb")))
    return error("saved_model.cpb is split into chunks, which only TensorFlow reads; save the "
                 "model without experimental_image_format");
  std::map<uint64_t, ModelFiles> versions;
  std::vector<std::string> graphs;
  std::vector<std::string> models;
  for (const std::string &name : listFolder(folder)) {
    std::optional<ModelFiles> files = findSavedModel(joinPath(folder, name));
    if (uint64_t version = 0; files && !StringRef(name).getAsInteger(10, version))
      versions[version] = *files;
    else if (files)
      models.push_back(files->folder);
    else if (StringRef(name).ends_with(".meta"))
      graphs.push_back(name);
  }
  if (!versions.empty())
    return versions.rbegin()->second;
  if (!graphs.empty())
    return findCheckpoint(folder, graphs);
  return error("the folder has no saved_model.pb, saved_model.pbtxt or .meta file{0}{1}",
               models.empty() ? "" : "; name one of the models in it: ", llvm::join(models, ", "));
}

} // namespace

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

Error parseModel(const ModelFiles &files, proto::SavedModel &model) {
  if (Error failure = files.isMetaGraph() ? parseFile(files.graph, *model.add_meta_graphs())
                                          : parseFile(files.graph, model))
    return failure;
  auto hasNodes = [](const proto::MetaGraphDef &meta) { return meta.graph_def().node_size() > 0; };
  if (llvm::none_of(model.meta_graphs(), hasNodes))
    return error("{0}: the file holds no MetaGraph with nodes; if it is a plain GraphDef, read it "
                 "with `tfx-translate -graphdef-to-mlir`",
                 files.graph);
  return Error::success();
}

} // namespace saved_model

llvm::Expected<ModelFiles> findModelFiles(StringRef path) {
  using namespace saved_model;
  if (fs::is_directory(path))
    return findInFolder(path);
  StringRef prefix = path;
  prefix.consume_back(".index");
  if (fs::exists(prefix + ".meta"))
    return fromGraphFile((prefix + ".meta").str());
  if (!fs::exists(path))
    return error("there is no such file or folder");
  StringRef suffix = llvm::sys::path::extension(path);
  if (llvm::is_contained({".keras", ".h5", ".hdf5"}, suffix))
    return error("this is a Keras file, which only Keras reads. Make a SavedModel of it with "
                 "`keras.saving.load_model(FILE).export(FOLDER)`, or MLIR with `tfx-import FILE`");
  if (llvm::is_contained({".pb", ".pbtxt", ".meta"}, suffix))
    return fromGraphFile(path.str());
  return error("this is neither a SavedModel's folder, nor its saved_model.pb, nor a .meta file");
}

} // namespace mlir::tfx
