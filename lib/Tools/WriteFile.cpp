#include "ScratchFolder.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Operation.h"
#include "tfx/Tools/Files.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <filesystem>

namespace mlir::tfx {

namespace fs = llvm::sys::fs;
using llvm::createStringError;
using Writer = function_ref<llvm::Error(llvm::raw_fd_ostream &)>;

/// A write beyond the limit on file sizes then fails, where LLVM would report a crash.
static void ignoreSizeSignal() { std::ignore = std::signal(SIGXFSZ, SIG_IGN); }

static llvm::Error writeAndClose(int descriptor, Writer write) {
  llvm::raw_fd_ostream os(descriptor, /*shouldClose=*/false);
  os.SetBufferSize(size_t{1} << 16);
  llvm::Error error = write(os);
  std::error_code code = llvm::sys::Process::SafelyCloseFileDescriptor(descriptor);
  return error ? std::move(error) : llvm::errorCodeToError(code);
}

/// For a file that can be written but not replaced, as when it is mounted.
static llvm::Error overwrite(const std::string &target, const std::string &content) {
  DeferredSignals deferred;
  return llvm::errorCodeToError(fs::copy_file(content, target));
}

static llvm::Error writeElsewhereAndOverwrite(const std::string &target, Writer write) {
  ScratchFolder scratch(ScratchFolder::getSystemParent());
  std::string content = scratch.path + "/content";
  int descriptor = -1;
  if (std::error_code code =
          scratch.error ? scratch.error : fs::openFileForWrite(content, descriptor))
    return llvm::errorCodeToError(code);
  if (llvm::Error error = writeAndClose(descriptor, write))
    return error;
  return overwrite(target, content);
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
  std::string temporary = makeScratchName(target.parent_path());
  int descriptor = -1;
  code = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew, fs::OF_None,
                              mode ? *mode : fs::all_read | fs::all_write);
  if (code)
    return fs::can_write(target.string()) ? writeElsewhereAndOverwrite(target, write)
                                          : llvm::errorCodeToError(code);
  llvm::sys::RemoveFileOnSignal(temporary);
  llvm::scope_exit discard([&] { std::ignore = fs::remove(temporary); });
  // The umask may have taken bits away. Some file systems have no modes, which is no error.
  if (mode)
    code = fs::setPermissions(descriptor, *mode);
  if (llvm::Error error = writeAndClose(descriptor, write))
    return error;
  code = fs::rename(temporary, target.string());
  return code && fs::can_write(target.string()) ? overwrite(target, temporary)
                                                : llvm::errorCodeToError(code);
}

LogicalResult writeFile(StringRef path, function_ref<LogicalResult(raw_ostream &)> write) {
  ignoreSizeSignal();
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

/// Moves all that is in the folder `from`, but for the entry `skipped`.
static std::error_code moveEntries(const std::filesystem::path &from,
                                   const std::filesystem::path &to,
                                   const std::filesystem::path &skipped) {
  std::error_code code;
  std::vector<std::filesystem::path> entries;
  for (std::filesystem::directory_iterator entry(from, code), end; !code && entry != end;
       entry.increment(code))
    entries.push_back(entry->path());
  for (const std::filesystem::path &entry : entries)
    if (!code && entry != skipped)
      std::filesystem::rename(entry, to / entry.filename(), code);
  return code;
}

/// The folder itself stays, since it may be a shell's working folder, or be mounted.
static std::error_code replaceContent(const std::filesystem::path &target, const std::string &fresh,
                                      ScratchFolder &scratch) {
  DeferredSignals deferred;
  std::string old = scratch.path + "/old";
  std::error_code code = fs::create_directory(old);
  if (code)
    return code;
  code = moveEntries(target, old, scratch.path);
  if (!code) {
    code = moveEntries(fresh, target, "");
    if (code)
      std::ignore = moveEntries(target, fresh, scratch.path);
  }
  scratch.isKept = code && moveEntries(old, target, "");
  return code;
}

LogicalResult writeFolder(StringRef path, function_ref<LogicalResult(const std::string &)> fill) {
  ignoreSizeSignal();
  std::error_code code;
  std::filesystem::path target = std::filesystem::weakly_canonical(
      std::filesystem::absolute(path.rtrim('/').str(), code), code);
  auto check = [&](std::error_code step) {
    return success(!step || succeeded(report(path, createStringError("cannot write the output: " +
                                                                     step.message()))));
  };
  if (failed(check(code)) ||
      failed(check(fs::create_directories(target.parent_path().string(), /*IgnoreExisting=*/true,
                                          fs::all_all))))
    return failure();
  bool isThere = fs::is_directory(target.string());
  ScratchFolder scratch(isThere ? target : target.parent_path());
  std::string fresh = scratch.path + "/new";
  if (failed(check(scratch.error)) ||
      failed(check(fs::create_directory(fresh, /*IgnoreExisting=*/false, fs::all_all))) ||
      failed(fill(fresh)))
    return failure();
  return check(isThere ? replaceContent(target, fresh, scratch)
                       : fs::rename(fresh, target.string()));
}

LogicalResult withTemporaryFolder(function_ref<LogicalResult(const std::string &)> use) {
  std::string parent = ScratchFolder::getSystemParent();
  ScratchFolder scratch(parent);
  if (scratch.error)
    return report(parent,
                  createStringError("cannot make a folder here: " + scratch.error.message()));
  return use(scratch.path);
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
