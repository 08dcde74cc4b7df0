#include "Output.h"

#include "tfx/Tools/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace mlir::tfx {

namespace fs = llvm::sys::fs;
using Format = FrozenModel::Format;
using llvm::createStringError;

static llvm::Error checkIsReplaceable(StringRef folder) {
  StringRef name = folder.rtrim('/');
  std::error_code code;
  if (!name.empty() && (!fs::exists(name) || FrozenModel::isOwnFolder(name) ||
                        (fs::is_directory(name) && std::filesystem::is_empty(name.str(), code))))
    return llvm::Error::success();
  return createStringError(
      folder +
      " is there already, and holds more than an earlier result of tfx-freeze; name a new folder");
}

llvm::Expected<Output> Output::choose(StringRef path, const ModelFiles &files) {
  if (path.empty())
    return createStringError("name the result with -o, as in `-o frozen.pb`");
  if (llvm::Error error = files.checkIsOutside(path))
    return error;
  if (path.ends_with("/") || fs::is_directory(path)) {
    if (llvm::Error error = checkIsReplaceable(path))
      return error;
    return Output{path.str(), Format::SavedModel};
  }
  StringRef suffix = llvm::sys::path::extension(path);
  if (suffix == ".mlir" || suffix == ".mlirbc")
    return Output{path.str(), std::nullopt, suffix == ".mlirbc"};
  if (suffix == ".pbtxt")
    return Output{path.str(), Format::Text};
  if (suffix == ".pb" || path == "-" ||
      (suffix.empty() && path.starts_with("/dev/") && fs::exists(path)))
    return Output{path.str(), Format::Binary};
  return createStringError(
      "the name after -o must end in .pb, .pbtxt, .mlir, .mlirbc or, for a SavedModel, in /");
}

/// Links are followed, so that the copy stands alone.
static llvm::Error copyAsset(const std::string &from, const std::filesystem::path &to) {
  std::error_code code;
  std::filesystem::create_directories(to.parent_path(), code);
  if (!code)
    std::filesystem::copy(from, to, std::filesystem::copy_options::recursive, code);
  return code ? createStringError("cannot copy " + from + ": " + code.message())
              : llvm::Error::success();
}

LogicalResult writeFrozenModel(const FrozenModel &frozen, Format format, const ModelFiles &files,
                               StringRef path) {
  auto writeGraph = [&](raw_ostream &os) { return report(path, frozen.write(os)); };
  if (format != Format::SavedModel)
    return writeFile(path, writeGraph);
  return writeFolder(path, [&](const std::string &folder) {
    for (const auto &[original, name] : frozen.assets)
      if (failed(report(path, copyAsset(files.locateAsset(original),
                                        std::filesystem::path(folder) / "assets" / name))))
        return failure();
    return success(succeeded(report(
                       path, llvm::errorCodeToError(fs::create_directory(
                                 folder + "/variables", /*IgnoreExisting=*/false, fs::all_all)))) &&
                   succeeded(writeFile(folder + "/saved_model.pb", writeGraph)));
  });
}

} // namespace mlir::tfx
