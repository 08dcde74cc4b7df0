#include "Output.h"

#include "tfx/Support/AssetFiles.h"
#include "tfx/Tools/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace mlir::tfx {

namespace fs = llvm::sys::fs;
using Format = FrozenModel::Format;
using llvm::createStringError;

/// The path of `file` from `folder`, or empty if it is not in there.
static std::string findWithin(StringRef folder, StringRef file) {
  auto resolve = [](StringRef path) {
    std::error_code code;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path.str(), code), code);
  };
  return !file.empty() && isBelow(resolve(file), resolve(folder))
             ? resolve(file).lexically_relative(resolve(folder))
             : "";
}

static llvm::Error checkIsReplaceable(StringRef folder, StringRef state) {
  StringRef name = folder.rtrim('/');
  if (!name.empty() && (!fs::exists(name) || FrozenModel::isOwnFolder(name, state)))
    return llvm::Error::success();
  return createStringError(
      folder +
      " is there already, and holds more than an earlier result of tfx-freeze; name a new folder");
}

llvm::Expected<Output> Output::choose(StringRef path, StringRef statePath,
                                      const ModelFiles &files) {
  if (path.empty())
    return createStringError("name the result with -o, as in `-o frozen.pb`");
  if (llvm::Error error = files.checkIsOutside(path))
    return error;
  if (path.ends_with("/") || fs::is_directory(path)) {
    std::string state = findWithin(path.rtrim('/'), statePath);
    if (llvm::Error error = checkIsReplaceable(path, state))
      return error;
    return Output{path.str(), Format::SavedModel, /*isBytecode=*/false, state};
  }
  std::string suffix = llvm::sys::path::extension(path).lower();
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
                               StringRef path,
                               function_ref<LogicalResult(const std::string &)> addToFolder) {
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
                   succeeded(writeFile(folder + "/saved_model.pb", writeGraph)) &&
                   (!addToFolder || succeeded(addToFolder(folder))));
  });
}

} // namespace mlir::tfx
