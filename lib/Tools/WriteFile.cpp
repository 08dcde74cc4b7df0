#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Operation.h"
#include "tfx/Tools/Files.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <filesystem>

namespace mlir::tfx {

namespace fs = llvm::sys::fs;
using llvm::createStringError;
using Writer = function_ref<llvm::Error(llvm::raw_fd_ostream &)>;

/// LLVM's temporary files take each `%` of the whole path for a digit to fill in.
static std::string makeTemporaryName(const std::filesystem::path &folder) {
  using llvm::sys::Process;
  return folder / (".tfx-" + llvm::utohexstr(Process::GetRandomNumber()) +
                   llvm::utohexstr(Process::getProcessId()));
}

/// Writes a new file beside the one that `path` leads to, which need not exist, and renames it.
static llvm::Error replaceFile(StringRef path, Writer write) {
  constexpr int kMaxLinks = 40;
  std::filesystem::path target = path.str();
  std::error_code code;
  for (int links = 0; std::filesystem::is_symlink(target, code); ++links) {
    if (links == kMaxLinks)
      return llvm::errorCodeToError(std::make_error_code(std::errc::too_many_symbolic_link_levels));
    target = target.parent_path() / std::filesystem::read_symlink(target, code);
  }
  llvm::ErrorOr<fs::perms> mode = fs::getPermissions(target.string());
  std::string temporary = makeTemporaryName(target.parent_path());
  int descriptor = -1;
  code = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew, fs::OF_None,
                              mode ? *mode : fs::all_read | fs::all_write);
  if (code)
    return llvm::errorCodeToError(code);
  llvm::sys::RemoveFileOnSignal(temporary);
  llvm::scope_exit discard([&] { std::ignore = fs::remove(temporary); });
  // The umask may have taken bits away. Some file systems have no modes, which is no error.
  if (mode)
    code = fs::setPermissions(descriptor, *mode);
  llvm::raw_fd_ostream os(descriptor, /*shouldClose=*/false);
  os.SetBufferSize(size_t{1} << 16);
  llvm::Error error = write(os);
  code = llvm::sys::Process::SafelyCloseFileDescriptor(descriptor);
  return error ? std::move(error)
               : llvm::errorCodeToError(code ? code : fs::rename(temporary, target.string()));
}

LogicalResult writeFile(StringRef path, function_ref<LogicalResult(raw_ostream &)> write) {
  bool isReported = false;
  auto writeAndFlush = [&](llvm::raw_fd_ostream &file) -> llvm::Error {
    isReported = failed(write(file));
    file.flush();
    // The stream would abort the process if it were destroyed with an error.
    std::error_code code = file.error();
    file.clear_error();
    return isReported ? createStringError("reported") : llvm::errorCodeToError(code);
  };

  llvm::Error error = [&] {
    if (path == "-")
      return writeAndFlush(llvm::outs());
    SmallString<256> real;
    if (!fs::exists(path) || (fs::is_regular_file(path) && !fs::real_path(path, real)))
      return replaceFile(path, writeAndFlush);
    // A pipe or a device.
    std::error_code code;
    llvm::raw_fd_ostream special(path, code);
    return code ? llvm::errorCodeToError(code) : writeAndFlush(special);
  }();
  if (!error)
    return success();
  std::string cause = toString(std::move(error));
  return isReported ? failure()
                    : report(path == "-" ? "<stdout>" : path,
                             createStringError("cannot write the output: " + cause));
}

LogicalResult writeFolder(StringRef path, function_ref<LogicalResult(const std::string &)> fill) {
  std::error_code code;
  std::filesystem::path target = std::filesystem::weakly_canonical(
      std::filesystem::absolute(path.rtrim('/').str(), code), code);
  auto check = [&](std::error_code step) {
    return success(!step || succeeded(report(path, createStringError("cannot write the output: " +
                                                                     step.message()))));
  };
  std::string work = makeTemporaryName(target.parent_path());
  std::string fresh = work + "/new";
  std::string old = work + "/old";
  llvm::scope_exit discard([&] { std::ignore = fs::remove_directories(work); });
  if (failed(check(code)) ||
      failed(check(fs::create_directories(fresh, /*IgnoreExisting=*/false, fs::all_all))) ||
      failed(fill(fresh)))
    return failure();
  llvm::ErrorOr<fs::perms> mode = fs::getPermissions(target.string());
  if (mode && failed(check(fs::rename(target.string(), old))))
    return failure();
  if (failed(check(fs::rename(fresh, target.string())))) {
    if (mode && fs::rename(old, target.string()))
      discard.release();
    return failure();
  }
  if (mode)
    code = fs::setPermissions(target.string(), *mode);
  return success();
}

LogicalResult withTemporaryFolder(function_ref<LogicalResult(const std::string &)> use) {
  SmallString<256> parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  std::string folder = makeTemporaryName(parent.c_str());
  if (std::error_code code = fs::create_directory(folder, /*IgnoreExisting=*/false, fs::owner_all))
    return report(parent, createStringError("cannot make a folder here: " + code.message()));
  llvm::scope_exit discard([&] { std::ignore = fs::remove_directories(folder); });
  return use(folder);
}

LogicalResult writeMlir(Operation *module, raw_ostream &os, bool bytecode) {
  if (bytecode)
    return writeBytecodeToFile(module, os);
  auto isGiven = [](StringRef name) {
    const llvm::cl::Option *flag = llvm::cl::getRegisteredOptions().lookup(name);
    return flag && flag->getNumOccurrences() != 0;
  };
  OpPrintingFlags flags;
  if (!isGiven("mlir-print-debuginfo"))
    flags.enableDebugInfo(true, flags.shouldPrintDebugInfoPrettyForm());
  if (!isGiven("mlir-print-local-scope"))
    flags.useLocalScope();
  module->print(os, flags.assumeVerified());
  os << '\n';
  return success();
}

} // namespace mlir::tfx
