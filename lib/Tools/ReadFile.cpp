#include "tfx/Tools/Files.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "tfx/Graph/GraphDef.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

#include <numeric>

namespace mlir::tfx {

namespace fs = llvm::sys::fs;
using llvm::createStringError;

/// Reads a file, or standard input for `-`, without a UTF-8 byte order mark.
static llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(StringRef path) {
  if (fs::is_directory(path))
    return createStringError("this is a folder; freeze a SavedModel with `tfx-freeze FOLDER`, or "
                             "make MLIR of it with `tfx-import FOLDER`");
  if (llvm::sys::path::filename(path).starts_with("saved_model.pb") ||
      path.ends_with_insensitive(".keras"))
    return createStringError(
        "this is a model, not MLIR or a GraphDef; import it with `tfx-import`, which takes a "
        "SavedModel's folder or a .keras file");
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return createStringError("cannot read the file: " + file.getError().message());
  StringRef content = (*file)->getBuffer();
  if (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF"))
    return createStringError("the text is UTF-16, not UTF-8; save it as UTF-8");
  if (content.consume_front("\xEF\xBB\xBF"))
    return llvm::MemoryBuffer::getMemBufferCopy(content, (*file)->getBufferIdentifier());
  return std::move(*file);
}

static llvm::Error checkUtf8(StringRef text) {
  // LLVM's check goes byte by byte, which is a tenth of the time to freeze a large model.
  bool isAscii = std::accumulate(text.bytes_begin(), text.bytes_end(), uint8_t{0},
                                 std::bit_or<uint8_t>()) < 0x80;
  if (size_t offset = 0; !isAscii && !llvm::json::isUTF8(text, &offset))
    return createStringError("line " + Twine(text.take_front(offset).count('\n') + 1) +
                             " is not UTF-8; save the file as UTF-8");
  return llvm::Error::success();
}

llvm::Error readProtoFile(StringRef path, google::protobuf::Message &message) {
  auto file = readProtoBytes(path);
  return file ? parseProto((*file)->getBuffer(), message) : file.takeError();
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readProtoBytes(StringRef path) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  StringRef bytes = (*file)->getBuffer();
  if (bytes.starts_with("\x08") || bytes.starts_with("saved_model_schema_version"))
    return createStringError("this is a SavedModel; import its folder with `tfx-import`");
  if (bytes.trim().empty())
    return createStringError("the file is empty");
  if (isBinaryProto(bytes))
    return file;
  if (llvm::Error error = checkUtf8(bytes))
    return error;
  // Protobuf ends a comment only at a line feed, so it would take such a file for one comment.
  if (!bytes.contains('\n') && bytes.contains('\r'))
    return createStringError("the lines end in CR alone; save the file with LF or CRLF line ends");
  return file;
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readMlirFile(StringRef path) {
  auto file = readFile(path);
  if (!file || isBytecode(**file))
    return file;
  StringRef text = (*file)->getBuffer();
  // A binary GraphDef has the tag of a node's op, or of the library, right at its start.
  constexpr size_t kProbedBytes = 512;
  if (path.ends_with_insensitive(".pb") || path.ends_with_insensitive(".pbtxt") ||
      text.starts_with("node {") || text.take_front(kProbedBytes).contains('\x12'))
    return createStringError(
        "this is a GraphDef, not MLIR; convert it with `tfx-translate -graphdef-to-mlir`");
  if (llvm::Error error = checkUtf8(text))
    return error;
  if (llvm::Error error = checkNesting(text))
    return error;
  return file;
}

} // namespace mlir::tfx
