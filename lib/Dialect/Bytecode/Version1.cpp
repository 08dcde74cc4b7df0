// The migration from version 1. There, an op that the writer declared has its properties by
// position, and any other has a dictionary. Releases, and users' own builds, declared different
// ops. Each file lists which, but MLIR's reader does not tell, so this reads that list itself.

#include "Bytecode.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/Encoding.h"
#include "tfx/Dialect/Dialects.h"
#include "tfx/Dialect/TFSignatures.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::tfx {
namespace {

struct Layout {
  const char *op;
  /// In order of their names. `name?` may be absent, and `name:3` holds 3 segment sizes.
  const char *fields;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the rows give the length
constexpr Layout kLayouts[] = {
#include "Version1Layouts.inc"
};

std::optional<StringRef> findFields(OperationName name) {
  const Layout *row = llvm::partition_point(
      kLayouts, [&](const Layout &other) { return other.op < name.getStringRef(); });
  if (row != std::end(kLayouts) && row->op == name.getStringRef())
    return row->fields;
  if (name.getDialectNamespace() == "tf" && TF::findOpSignature(name.stripDialect()))
    return "";
  return std::nullopt;
}

/// Reads MLIR's container. Past the end it gives zeros, and MLIR's reader then reports the damage.
class Scanner {
public:
  explicit Scanner(StringRef bytes) : data(bytes, /*IsLittleEndian=*/true, /*AddressSize=*/0) {}
  ~Scanner() { llvm::consumeError(cursor.takeError()); }

  bool hasMore() { return cursor && !data.eof(cursor); }
  StringRef bytes(uint64_t count) { return data.getBytes(cursor, count); }
  StringRef text() { return data.getCStrRef(cursor); }

  /// The trailing zeros of the first byte count the bytes that follow it.
  uint64_t number() {
    uint8_t first = data.getU8(cursor);
    int more = llvm::countr_zero(first);
    uint64_t rest = 0;
    for (int at = 0; at < more; ++at)
      rest |= uint64_t{data.getU8(cursor)} << (8 * at);
    return first ? (first >> (more + 1)) | (rest << (7 - more)) : rest;
  }

  std::pair<uint8_t, StringRef> section() {
    constexpr uint8_t kIsAligned = 0x80;
    uint8_t id = data.getU8(cursor);
    uint64_t length = number();
    if (id & kIsAligned) {
      uint64_t alignment = std::max<uint64_t>(number(), 1);
      data.skip(cursor, llvm::alignTo(cursor.tell(), alignment) - cursor.tell());
    }
    return {id & ~kIsAligned, bytes(length)};
  }

private:
  llvm::DataExtractor data;
  llvm::DataExtractor::Cursor cursor{0};
};

SmallVector<StringRef> readStrings(StringRef section) {
  Scanner scanner(section);
  SmallVector<StringRef> strings(std::min<uint64_t>(scanner.number(), section.size()));
  // The sizes come last first, and count a closing zero.
  for (StringRef &string : llvm::reverse(strings)) {
    StringRef closed = section.take_back(scanner.number());
    string = closed.substr(0, closed.size() - 1);
    section = section.drop_back(closed.size());
  }
  return strings;
}

llvm::StringSet<> readDeclaredOps(StringRef file) {
  llvm::StringSet<> declared;
  Scanner top(file);
  top.bytes(/*the magic number*/ 4);
  if (top.number() < bytecode::kNativePropertiesEncoding)
    return declared;
  top.text();
  llvm::SmallDenseMap<unsigned, StringRef> sections;
  while (top.hasMore())
    sections.insert(top.section());

  SmallVector<StringRef> strings = readStrings(sections[bytecode::Section::kString]);
  auto at = [](ArrayRef<StringRef> list, uint64_t index) {
    return index < list.size() ? list[index] : StringRef();
  };
  // The low bit of a name says whether a dialect has a version, and whether an op was declared.
  Scanner names(sections[bytecode::Section::kDialect]);
  SmallVector<StringRef> dialects;
  for (uint64_t count = names.number(); count && names.hasMore(); --count) {
    uint64_t name = names.number();
    dialects.push_back(at(strings, name >> 1));
    if (name & 1)
      names.section();
  }
  names.number();
  while (names.hasMore()) {
    StringRef dialect = at(dialects, names.number());
    for (uint64_t count = names.number(); count && names.hasMore(); --count)
      if (uint64_t name = names.number(); name & 1)
        declared.insert((dialect + "." + at(strings, name >> 1)).str());
  }
  return declared;
}

/// Null for a dialect that is not ours.
VersionedBytecode *findInterface(Dialect *dialect) {
  StringRef name = dialect->getNamespace();
  bool isOurs = llvm::is_contained(
      {"tf", "tf_device", "tf_executor", "tf_saved_model", "tf_type", "tfl"}, name);
  return isOurs ? static_cast<VersionedBytecode *>(dyn_cast<BytecodeDialectInterface>(dialect))
                : nullptr;
}

/// It names no dialect, so MLIR applies it to each.
struct Migration : DialectExtensionBase {
  explicit Migration(llvm::StringSet<> declared)
      : DialectExtensionBase({}), declared(std::move(declared)) {}

  void apply(MLIRContext *context, MutableArrayRef<Dialect *> dialects) const override {
    for (Dialect *dialect : dialects) {
      VersionedBytecode *interface = findInterface(dialect);
      if (!interface)
        continue;
      interface->declaredByWriter = declared;
      // The writer may have declared ops that this build does not.
      for (StringRef name : declared.keys())
        if (name.split('.').first == dialect->getNamespace())
          OperationName(name, context).attachInterface<PropertiesByName>();
    }
  }

  std::unique_ptr<DialectExtensionBase> clone() const override {
    return std::make_unique<Migration>(*this);
  }

  llvm::StringSet<> declared;
};

} // namespace

LogicalResult readVersion1(DialectBytecodeReader &reader, OperationName name,
                           DictionaryAttr &properties) {
  const auto &declared = findInterface(name.getDialect())->declaredByWriter;
  if (!declared)
    return reader.emitError("this bytecode has version 1; call tfx::registerBytecodeMigration "
                            "before reading it, or let tfx-opt write it anew");
  if (!declared->contains(name.getStringRef()))
    return reader.readAttribute(properties);
  std::optional<StringRef> fields = findFields(name);
  if (!fields)
    return reader.emitError() << "no release declared " << name
                              << "; print the file as text with the build that wrote it";

  NamedAttrList found;
  SmallVector<std::pair<StringRef, unsigned>, 2> segments;
  SmallVector<StringRef> list;
  fields->split(list, ' ', -1, /*KeepEmpty=*/false);
  for (StringRef field : list) {
    auto [key, count] = field.split(':');
    // MLIR's latest container has the segment sizes last, and as plain numbers.
    if (unsigned size = 0;
        llvm::to_integer(count, size) &&
        reader.getBytecodeVersion() >= bytecode::kNativePropertiesODSSegmentSize) {
      segments.emplace_back(key, size);
      continue;
    }
    Attribute value;
    if (failed(key.consume_back("?") ? reader.readOptionalAttribute(value)
                                     : reader.readAttribute(value)))
      return failure();
    if (value)
      found.append(key, value);
  }
  for (auto [key, count] : segments) {
    SmallVector<int32_t> sizes(count);
    if (failed(reader.readSparseArray(MutableArrayRef(sizes))))
      return failure();
    found.append(key, DenseI32ArrayAttr::get(reader.getContext(), sizes));
  }
  properties = found.getDictionary(reader.getContext());
  return success();
}

void registerBytecodeMigration(DialectRegistry &registry, StringRef file) {
  if (!isBytecode(llvm::MemoryBufferRef(file, "")))
    return;
  // A registry keeps the first extension of an identity, and a later file must take its place.
  static TypeIDAllocator identities;
  registry.addExtension(identities.allocate(), std::make_unique<Migration>(readDeclaredOps(file)));
}

} // namespace mlir::tfx
