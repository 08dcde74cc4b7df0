#include "Support.h"
#include "tfx/Graph/GraphDef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LEB128.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

namespace mlir::tfx {

using google::protobuf::Message;
using google::protobuf::TextFormat;
using graph::error;
using graph::kMaxMessageBytes;

std::string graph::encodeFieldStart(uint64_t field, uint64_t size) {
  constexpr uint64_t kLengthDelimited = 2;
  std::string bytes;
  llvm::raw_string_ostream os(bytes);
  llvm::encodeULEB128(field << 3 | kLengthDelimited, os);
  llvm::encodeULEB128(size, os);
  return bytes;
}

std::string graph::toText(const Message &message) {
  TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  (void)printer.PrintToString(message, &text);
  return StringRef(text).rtrim().str();
}

llvm::Error graph::mergeText(StringRef text, Message &message, AnyTypeFinder findAnyType) {
  if (text.size() > kMaxMessageBytes)
    return error("the file is above protobuf's limit of 2 GB");
  struct FirstError : google::protobuf::io::ErrorCollector {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
    void RecordError(int line, int column, absl::string_view what) override {
#else
    void AddError(int line, int column, const std::string &what) override {
#endif
      StringRef cause(what.data(), what.size());
      if (cause.starts_with("Interpreting non ascii"))
        cause = "a character that is not ASCII, such as a no-break space, is outside a string";
      if (text.empty())
        text = llvm::formatv("line {0}, column {1}: {2}", line + 1, column + 1, cause);
    }
    std::string text;
  } first;
  struct : TextFormat::Finder {
    const google::protobuf::Descriptor *FindAnyType(const Message &, const std::string &,
                                                    const std::string &name) const override {
      return find ? find(name) : nullptr;
    }
    AnyTypeFinder find;
  } finder;
  finder.find = findAnyType;
  constexpr int kMaxNesting = 100;
  TextFormat::Parser parser;
  parser.AllowUnknownField(static_cast<bool>(findAnyType));
  parser.SetFinder(&finder);
  parser.RecordErrorsTo(&first);
  parser.SetRecursionLimit(kMaxNesting);
  google::protobuf::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  return parser.Merge(&stream, &message) ? Error::success() : error("{0}", first.text);
}

static bool isControlCharacter(char c) {
  return static_cast<unsigned char>(c) < ' ' && !llvm::isSpace(c);
}

// The binary form has a field tag that is a control character within its first node.
bool isBinaryProto(StringRef bytes) {
  constexpr size_t kProbedBytes = 4096;
  return llvm::any_of(bytes.take_front(kProbedBytes), isControlCharacter);
}

llvm::Error parseProto(StringRef bytes, Message &message) {
  if (bytes.size() > kMaxMessageBytes)
    return error("the file is above protobuf's limit of 2 GB");
  if (!isBinaryProto(bytes))
    return graph::mergeText(bytes, message);
#if GOOGLE_PROTOBUF_VERSION < 4022000
  google::protobuf::LogSilencer quiet;
#endif
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    return error("not a binary {0}, or a truncated one; nor text, since line {1} has a control "
                 "character",
                 std::string(message.GetDescriptor()->name()),
                 bytes.take_until(isControlCharacter).count('\n') + 1);
  return llvm::Error::success();
}

llvm::Error writeGraphDef(const proto::GraphDef &graph, raw_ostream &os, bool binary) {
  if (size_t size = graph.ByteSizeLong(); size > kMaxMessageBytes)
    return error("the graph takes {0} bytes, above protobuf's limit of 2 GB", size);
  struct Sink : google::protobuf::io::CopyingOutputStream {
    explicit Sink(raw_ostream &os) : os(os) {}
    bool Write(const void *data, int size) override {
      os.write(static_cast<const char *>(data), size);
      return true;
    }
    raw_ostream &os;
  } sink(os);
  google::protobuf::io::CopyingOutputStreamAdaptor stream(&sink);
  bool written =
      binary ? graph.SerializeToZeroCopyStream(&stream) : TextFormat::Print(graph, &stream);
  return written ? llvm::Error::success() : error("could not write the graph");
}

} // namespace mlir::tfx
