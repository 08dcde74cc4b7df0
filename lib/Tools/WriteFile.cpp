#include "tfx/Tools/Files.h"
#include "llvm/Support/FileSystem.h"

namespace mlir::tfx {

namespace fs = llvm::sys::fs;
using llvm::createStringError;

LogicalResult writeFile(StringRef path, function_ref<LogicalResult(raw_ostream &)> write) {
  if (path == "/dev/null")
    return write(llvm::nulls());
  bool isReported = false;
  auto writeAndFlush = [&](raw_ostream &os) -> llvm::Error {
    auto &file = static_cast<llvm::raw_fd_ostream &>(os);
    isReported = failed(write(file));
    file.flush();
    // The stream would abort the process if it were destroyed with an error.
    std::error_code code = file.error();
    file.clear_error();
    return isReported ? createStringError("reported") : llvm::errorCodeToError(code);
  };

  // `writeToOutput` renames a new file over the old, which would replace a link, pipe or device.
  SmallString<256> target;
  bool exists = path != "-" && fs::exists(path);
  llvm::Error error = [&] {
    if (!exists || (fs::is_regular_file(path) && !fs::real_path(path, target)))
      return llvm::writeToOutput(exists ? target.str() : path, writeAndFlush);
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

} // namespace mlir::tfx
