#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Operation.h"
#include "tfx/Tools/Files.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>

namespace mlir::tfx {

namespace fs = llvm::sys::fs;
using llvm::createStringError;
using Writer = function_ref<llvm::Error(llvm::raw_fd_ostream &)>;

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
  llvm::Expected<fs::TempFile> file = fs::TempFile::create(
      target.string() + ".temp-%%%%%%", mode ? *mode : fs::all_read | fs::all_write);
  if (!file)
    return file.takeError();
  // The umask may have taken bits away. Some file systems have no modes, which is no error.
  if (mode)
    code = fs::setPermissions(file->FD, *mode);
  llvm::raw_fd_ostream os(file->FD, /*shouldClose=*/false);
  if (llvm::Error error = write(os))
    return joinErrors(std::move(error), file->discard());
  return file->keep(target.string());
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
