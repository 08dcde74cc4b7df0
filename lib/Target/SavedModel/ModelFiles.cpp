// Which files a path stands for. The newest version or checkpoint is taken even if it is damaged:
// its error is better than an older model.

#include "Model.h"
#include "tfx/Support/AssetFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace mlir::tfx {
namespace saved_model {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using Kind = ModelFiles::Kind;

constexpr llvm::StringLiteral kOwnCheckpoint = "variables/variables";

std::string joinPath(StringRef folder, const Twine &name) {
  return std::filesystem::path(folder.str()) / name.str();
}

std::string getFolder(StringRef file) {
  return path::has_parent_path(file) ? path::parent_path(file).str() : ".";
}

/// Sorted.
Expected<std::vector<std::string>> listFolder(StringRef folder) {
  std::vector<std::string> names;
  // Without the permission to enter it, a folder can be listed but its files seem to be missing.
  std::error_code code = fs::access(folder + "/.", fs::AccessMode::Exist);
  if (!code)
    for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
         entry.increment(code))
      names.push_back(path::filename(entry->path()).str());
  if (code)
    return error("{0}: cannot read the folder: {1}", folder, code.message());
  llvm::sort(names);
  return names;
}

/// The prefix of a checkpoint's index or shard. Any other name stays as it is.
StringRef getPrefix(StringRef file) {
  auto [stem, suffix] = file.rsplit('.');
  return suffix == "index" || (suffix.starts_with("data-") && suffix.contains("-of-")) ? stem
                                                                                       : file;
}

/// Splits `model-100`. A prefix without a step comes before all that have one.
std::pair<StringRef, int64_t> splitStep(StringRef prefix) {
  auto [stem, suffix] = prefix.rsplit('-');
  int64_t step = 0;
  return suffix.getAsInteger(10, step) ? std::pair(prefix, int64_t{-1}) : std::pair(stem, step);
}

/// The one that the file `checkpoint` names, or else the highest step of the only series. Empty if
/// there is neither.
Expected<std::string> findLatestCheckpoint(StringRef folder) {
  if (std::string file = joinPath(folder, "checkpoint"); fs::is_regular_file(file)) {
    proto::CheckpointState state;
    if (Error failure = parseFile(file, state))
      return failure;
    if (state.model_checkpoint_path().empty())
      return error("{0}: the file names no checkpoint", file);
    // The folder may have moved since the file was written.
    return joinPath(folder, path::filename(state.model_checkpoint_path(), path::Style::windows));
  }
  Expected<std::vector<std::string>> names = listFolder(folder);
  if (!names)
    return names.takeError();
  StringRef latest;
  for (StringRef name : *names) {
    StringRef prefix = getPrefix(name);
    if (prefix == name && !prefix.consume_back(".meta"))
      continue;
    if (!latest.empty() && splitStep(prefix).first != splitStep(latest).first)
      return "";
    if (latest.empty() || splitStep(prefix) > splitStep(latest))
      latest = prefix;
  }
  return latest.empty() ? "" : joinPath(folder, latest);
}

Expected<ModelFiles> fromGraphFile(const std::string &file) {
  ModelFiles files{file, "", getFolder(file), Kind::MetaGraph};
  if (!path::extension(file).equals_insensitive(".meta"))
    if (Error failure = findKind(file).moveInto(files.kind))
      return failure;
  if (files.kind == Kind::SavedModel)
    files.checkpoint = joinPath(files.folder, kOwnCheckpoint);
  if (files.kind == Kind::MetaGraph)
    files.checkpoint = StringRef(file).rsplit('.').first.str();
  return files;
}

/// A graph is often saved once, and only the weights again and again.
Expected<ModelFiles> fromMetaFile(const std::string &file) {
  ModelFiles files = llvm::cantFail(fromGraphFile(file));
  std::string latest = llvm::expectedToOptional(findLatestCheckpoint(files.folder)).value_or("");
  auto [series, step] = splitStep(path::filename(files.checkpoint));
  auto [latestSeries, latestStep] = splitStep(path::filename(latest));
  if (series != latestSeries || step >= latestStep)
    return files;
  bool hasOwn = step >= 0 || fs::exists(files.checkpoint + ".index");
  (hasOwn ? files.laterCheckpoint : files.checkpoint) = latest;
  return files;
}

/// Empty if there is none.
std::string findSavedModel(StringRef folder) {
  for (const char *name : {"saved_model.pb", "saved_model.pbtxt"})
    if (std::string file = joinPath(folder, name); fs::exists(file))
      return file;
  return "";
}

Expected<ModelFiles> findInTrainingFolder(StringRef folder, ArrayRef<std::string> graphs) {
  Expected<std::string> latest = findLatestCheckpoint(folder);
  if (!latest)
    return latest.takeError();
  if (!latest->empty() && fs::exists(*latest + ".meta"))
    return fromGraphFile(*latest + ".meta");
  if (graphs.size() > 1)
    return error("the folder has several graphs{0}; name one of: {1}",
                 latest->empty() ? "" : ", but none of its latest checkpoint, " + *latest,
                 llvm::join(graphs, ", "));
  Expected<ModelFiles> files = fromGraphFile(joinPath(folder, graphs[0]));
  if (files && !latest->empty())
    files->checkpoint = *latest;
  return files;
}

Expected<ModelFiles> findInFolder(StringRef folder, bool mayHoldVersions) {
  if (std::string file = findSavedModel(folder); !file.empty())
    return fromGraphFile(file);
  if (fs::exists(joinPath(folder, "saved_model.cpb")))
    return error("saved_model.cpb is split into chunks, which only TensorFlow reads; save the "
                 "model without experimental_image_format");
  Expected<std::vector<std::string>> names = listFolder(folder);
  if (!names)
    return names.takeError();
  if (!mayHoldVersions)
    return error("{0}: the newest version has no saved_model.pb; to take an older one, name it",
                 folder);
  std::map<uint64_t, std::string> versions;
  bool hasSavedVersion = false;
  std::vector<std::string> graphs;
  std::vector<std::string> models;
  for (const std::string &name : *names) {
    std::string inner = joinPath(folder, name);
    bool isModel = !findSavedModel(inner).empty();
    // A link that leads nowhere is a version too.
    if (uint64_t number = 0;
        !StringRef(name).getAsInteger(10, number) && !fs::is_regular_file(inner)) {
      versions[number] = name;
      hasSavedVersion |= isModel;
    } else if (isModel) {
      models.push_back(inner);
    } else if (StringRef(name).ends_with_insensitive(".meta")) {
      graphs.push_back(name);
    }
  }
  if (graphs.empty() && llvm::is_contained(*names, "graph.pbtxt"))
    graphs.emplace_back("graph.pbtxt");
  if (hasSavedVersion || (!versions.empty() && graphs.empty() && models.empty())) {
    const std::string &newest = versions.rbegin()->second;
    Expected<ModelFiles> files = findInFolder(joinPath(folder, newest), /*mayHoldVersions=*/false);
    if (files)
      files->version = newest;
    return files;
  }
  if (!graphs.empty())
    return findInTrainingFolder(folder, graphs);
  return error("the folder has no saved_model.pb, saved_model.pbtxt or .meta file{0}{1}",
               models.empty() ? "" : "; name one of the models in it: ", llvm::join(models, ", "));
}

Expected<ModelFiles> findGraph(StringRef name) {
  if (fs::is_directory(name))
    return findInFolder(name, /*mayHoldVersions=*/true);
  StringRef prefix = getPrefix(name);
  if (fs::exists(prefix + ".meta"))
    return fromGraphFile((prefix + ".meta").str());
  if (fs::exists(prefix + ".index"))
    return error("this checkpoint has no .meta file; name its graph, and give `--checkpoint {0}`",
                 prefix);
  if (std::error_code code = fs::access(name, fs::AccessMode::Exist))
    return code == std::errc::no_such_file_or_directory
               ? error("there is no such file or folder")
               : error("cannot read it: {0}", code.message());
  std::string suffix = path::extension(name).lower();
  if (llvm::is_contained({".keras", ".h5", ".hdf5"}, suffix))
    return error("this is a Keras file, which only Keras reads. Make a SavedModel of it with "
                 "`keras.saving.load_model(FILE).export(FOLDER)` or `tfx-import FILE -o FOLDER/`");
  if (llvm::is_contained({".pb", ".pbtxt", ".meta"}, suffix))
    return suffix == ".meta" ? fromMetaFile(name.str()) : fromGraphFile(name.str());
  return error("this is neither a SavedModel's folder, nor a .pb, .pbtxt or .meta file");
}

} // namespace
} // namespace saved_model

using namespace saved_model;

llvm::Expected<ModelFiles> findModelFiles(StringRef path, StringRef checkpoint) {
  Expected<ModelFiles> files = findGraph(path);
  if (!files || checkpoint.empty())
    return files;
  files->laterCheckpoint.clear();
  files->checkpoint = getPrefix(checkpoint).str();
  if (fs::is_directory(checkpoint))
    if (Error failure = findLatestCheckpoint(checkpoint).moveInto(files->checkpoint))
      return failure;
  if (files->checkpoint.empty())
    return error("{0}: the folder has no latest checkpoint; name one by its prefix", checkpoint);
  return files;
}

bool ModelFiles::hasOwnCheckpoint() const {
  return kind == Kind::SavedModel && checkpoint == joinPath(folder, kOwnCheckpoint);
}

std::string ModelFiles::locateAsset(StringRef filename) const {
  std::error_code code;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(folder, code), code) /
         filename.str();
}

/// The checkpoint's index and the graph, without `.` or `..` in their paths.
static SmallVector<std::filesystem::path, 2> listModelFiles(const ModelFiles &files) {
  std::error_code code;
  SmallVector<std::filesystem::path, 2> paths;
  if (files.kind != Kind::SavedModel && !files.checkpoint.empty())
    paths.emplace_back(files.checkpoint + ".index");
  paths.emplace_back(files.graph);
  for (std::filesystem::path &file : paths)
    file = std::filesystem::weakly_canonical(std::filesystem::absolute(file, code).parent_path(),
                                             code) /
           file.filename();
  return paths;
}

std::string ModelFiles::findNamedFile(StringRef name) const {
  if (path::is_absolute(name))
    return fs::is_regular_file(name) ? name.str() : "";
  for (const std::filesystem::path &file : listModelFiles(*this)) {
    // Training may have run in a folder above, and then the name leads back down.
    for (std::filesystem::path start = file; start.has_relative_path();) {
      start = start.parent_path();
      std::filesystem::path found = (start / name.str()).lexically_normal();
      if (isBelow(found, file.parent_path()) && fs::is_regular_file(found.string()))
        return found;
    }
  }
  return "";
}

llvm::Error ModelFiles::checkAsset(StringRef path) const {
  SmallVector<std::filesystem::path, 2> own = listModelFiles(*this);
  // A graph may also state the whole path of a file elsewhere, which hides nothing.
  bool seemsInside = kind == Kind::SavedModel;
  for (std::filesystem::path above = path.str(); above.has_relative_path();) {
    above = above.parent_path();
    for (const std::filesystem::path &file : own)
      seemsInside |= fs::equivalent(above.string(), file.parent_path().string());
  }
  return seemsInside ? checkAssetIsInside(path.str(), own) : Error::success();
}

llvm::Error ModelFiles::checkIsOutside(StringRef output) const {
  // Links are followed, as when the result is written.
  std::error_code code;
  std::string target = std::filesystem::weakly_canonical(
      std::filesystem::absolute(output.rtrim('/').str(), code), code);
  StringRef name = path::filename(target);
  auto isIn = [&](const Twine &parent) { return fs::equivalent(getFolder(target), parent); };
  bool isOwn = fs::equivalent(target, graph) || fs::equivalent(target, folder);
  if (!checkpoint.empty()) {
    isOwn |= isIn(getFolder(checkpoint)) && (name == "checkpoint" || getPrefix(name) != name ||
                                             name.ends_with_insensitive(".meta"));
    // The model's files may be links themselves, as in a cache of downloads.
    for (const std::string &other : llvm::expectedToOptional(listFolder(getFolder(checkpoint)))
                                        .value_or(std::vector<std::string>()))
      isOwn |= getPrefix(other) == path::filename(checkpoint) &&
               fs::equivalent(target, joinPath(getFolder(checkpoint), other));
  }
  if (kind == Kind::SavedModel) {
    isOwn |= isIn(folder) &&
             llvm::is_contained({"saved_model.pb", "saved_model.pbtxt", "fingerprint.pb",
                                 "keras_metadata.pb", "tfhub_module.pb", "variables", "assets"},
                                name);
    for (StringRef above = path::parent_path(target); !above.empty();
         above = path::parent_path(above))
      isOwn |= fs::exists(target) && fs::equivalent(above, joinPath(folder, "assets"));
  }
  return isOwn && output != "-" ? error("the result would replace the model itself, at {0}", output)
                                : Error::success();
}

} // namespace mlir::tfx
