#include "tfx/Tools/Files.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "tfx/Graph/GraphDef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

#include <future>
#include <numeric>

namespace mlir::tfx {

namespace fs = llvm::sys::fs;
using llvm::createStringError;

/// Reads a file, or standard input for `-`, without a UTF-8 byte order mark.
static llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(StringRef path) {
  if (fs::is_directory(path))
    return createStringError("this is a folder; import a SavedModel with `tfx-import FOLDER`");
  if (llvm::sys::path::filename(path).starts_with("saved_model.pb") || path.ends_with(".keras"))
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
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  StringRef bytes = (*file)->getBuffer();
  if (bytes.starts_with("\x08") || bytes.starts_with("saved_model_schema_version"))
    return createStringError("this is a SavedModel; import its folder with `tfx-import`");
  if (bytes.trim().empty())
    return createStringError("the file is empty");
  if (isBinaryProto(bytes))
    return parseProto(bytes, message);
  if (llvm::Error error = checkUtf8(bytes))
    return error;
  // Protobuf ends a comment only at a line feed, so it would take such a file for one comment.
  if (!bytes.contains('\n') && bytes.contains('\r'))
    return createStringError("the lines end in CR alone; save the file with LF or CRLF line ends");
  return parseProto(bytes, message);
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readMlirFile(StringRef path) {
  auto file = readFile(path);
  if (!file || isBytecode(**file))
    return file;
  StringRef text = (*file)->getBuffer();
  // A binary GraphDef has the tag of a node's op, or of the library, right at its start.
  constexpr size_t kProbedBytes = 512;
  if (path.ends_with(".pb") || path.ends_with(".pbtxt") || text.starts_with("node {") ||
      text.take_front(kProbedBytes).contains('\x12'))
    return createStringError(
        "this is a GraphDef, not MLIR; convert it with `tfx-translate -graphdef-to-mlir`");
  if (llvm::Error error = checkUtf8(text))
    return error;
  if (llvm::Error error = checkNesting(text))
    return error;
  return file;
}

LogicalResult report(StringRef path, llvm::Error error) {
  if (!error)
    return success();
  llvm::errs() << (path == "-" ? "<stdin>" : path) << ": error: " << toString(std::move(error))
               << '\n';
  return failure();
}

namespace {

/// Writes large output on another thread, since the kernel's share is a fifth of the whole run.
class BackgroundStream : public raw_ostream {
public:
  explicit BackgroundStream(raw_ostream &target) : target(target) { SetBufferSize(kChunkBytes); }

  ~BackgroundStream() override {
    flush();
    wait();
  }

private:
  static constexpr size_t kChunkBytes = 1 << 20;

  void wait() {
    if (pending.valid())
      pending.get();
  }

  void write_impl(const char *data, size_t size) override {
    wait();
    position += size;
    chunk.assign(data, size);
    pending = std::async(size < kChunkBytes ? std::launch::deferred : std::launch::async,
                         [this] { target << chunk; });
  }

  uint64_t current_pos() const override { return position; }

  raw_ostream &target;
  std::string chunk;
  std::future<void> pending;
  uint64_t position = 0;
};

} // namespace

LogicalResult writeFile(StringRef path, function_ref<LogicalResult(raw_ostream &)> write) {
  if (path == "/dev/null")
    return write(llvm::nulls());
  bool isReported = false;
  auto writeAndFlush = [&](raw_ostream &os) -> llvm::Error {
    auto &file = static_cast<llvm::raw_fd_ostream &>(os);
    isReported = failed(write(*std::make_unique<BackgroundStream>(file)));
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

void shortenDiagnostics(MLIRContext *context, StringRef path, StringRef text) {
  auto longLines = std::make_shared<std::optional<DenseSet<unsigned>>>();
  auto isOnLongLine = [=](const Diagnostic &diagnostic) -> bool {
    constexpr size_t kMaxQuotedLine = 2000;
    if (!*longLines) {
      longLines->emplace();
      unsigned number = 0;
      for (StringRef line : llvm::split(text, '\n'))
        if (++number; line.size() > kMaxQuotedLine)
          (*longLines)->insert(number);
    }
    auto loc = dyn_cast<FileLineColLoc>(diagnostic.getLocation());
    return loc && loc.getFilename() == path && (*longLines)->contains(loc.getLine());
  };
  context->getDiagEngine().registerHandler([=](Diagnostic &diagnostic) {
    if (!isOnLongLine(diagnostic) && llvm::none_of(diagnostic.getNotes(), isOnLongLine))
      return failure();
    auto print = [](const Diagnostic &part) {
      static constexpr std::array kSeverities = {"note", "warning", "error", "remark"};
      if (auto loc = part.getLocation()->findInstanceOf<FileLineColLoc>())
        llvm::errs() << loc.getFilename().getValue() << ':' << loc.getLine() << ':'
                     << loc.getColumn() << ": ";
      llvm::errs() << kSeverities[static_cast<size_t>(part.getSeverity())] << ": " << part << '\n';
    };
    print(diagnostic);
    llvm::for_each(diagnostic.getNotes(), print);
    return success();
  });
}

} // namespace mlir::tfx
