#include "Vocabularies.h"

#include "tfx/Dialect/TFType.h"

namespace mlir::tfx {
namespace {

using llvm::createStringError;

constexpr int64_t kLineNumber = -1;
constexpr int64_t kWholeLine = -2;

int64_t getNumber(Operation *op, StringRef name, int64_t fallback) {
  auto number = op->getAttrOfType<IntegerAttr>(name);
  return number ? number.getValue().getSExtValue() : fallback;
}

/// Null if the field is no such number. The kernel adds the offset to an int32, but not to an
/// int64.
Attribute parseNumber(StringRef field, Type type, int64_t offset) {
  field = field.trim();
  if (auto real = dyn_cast<FloatType>(type)) {
    APFloat number(real.getFloatSemantics());
    return llvm::errorToBool(
               number.convertFromString(field, APFloat::rmNearestTiesToEven).takeError())
               ? nullptr
               : FloatAttr::get(type, number);
  }
  field.consume_front("+");
  int64_t number = 0;
  unsigned width = type.getIntOrFloatBitWidth();
  if (field.getAsInteger(10, number) || !llvm::isIntN(width, number))
    return nullptr;
  return IntegerAttr::get(type, APInt(64, number).trunc(width) + (width == 32 ? offset : 0));
}

llvm::Expected<DenseElementsAttr> readColumn(ArrayRef<StringRef> lines, int64_t index, Type element,
                                             Operation *op) {
  int64_t offset = getNumber(op, "offset", 0);
  auto type = RankedTensorType::get(std::ssize(lines), element);
  bool isString = isa<tf_type::StringType>(element);
  if (index == kLineNumber
          ? !element.isSignlessInteger(64)
          : !isString && !element.isSignlessInteger(32) && !element.isSignlessInteger(64) &&
                !element.isF32() && !element.isF64())
    return createStringError("a text file cannot fill a table of this type");
  if (index == kLineNumber) {
    SmallVector<uint64_t> numbers;
    for (uint64_t line : llvm::seq<uint64_t>(lines.size()))
      numbers.push_back(line + offset);
    return DenseElementsAttr::getFromRawBuffer(
        type, {reinterpret_cast<const char *>(numbers.data()), numbers.size_in_bytes()});
  }

  auto delimiter = op->getAttrOfType<StringAttr>("delimiter");
  SmallVector<StringRef> fields;
  SmallVector<Attribute> numbers;
  for (auto [position, line] : llvm::enumerate(lines)) {
    SmallVector<StringRef> columns;
    if (index != kWholeLine)
      line.split(columns, delimiter && !delimiter.empty() ? delimiter.getValue()[0] : '\t');
    if (index >= std::ssize(columns))
      return createStringError("line " + Twine(position + 1) + " has no column " + Twine(index));
    fields.push_back(index < 0 ? line : columns[index]);
    if (!isString && !numbers.emplace_back(parseNumber(fields.back(), element, offset)))
      return createStringError("line " + Twine(position + 1) + " has no valid number");
  }
  return isString ? DenseElementsAttr::get(type, ArrayRef(fields))
                  : DenseElementsAttr::get(type, numbers);
}

} // namespace

llvm::Expected<std::array<DenseElementsAttr, 2>> parseVocabulary(StringRef text, Operation *op,
                                                                 Type keyType, Type valueType) {
  // TensorFlow drops one carriage return at the end of a line, and keeps a byte order mark.
  SmallVector<StringRef> lines;
  text.split(lines, '\n');
  for (StringRef &line : lines)
    line.consume_back("\r");
  if (lines.back().empty())
    lines.pop_back();
  int64_t size = getNumber(op, "vocab_size", -1);
  if (size > std::ssize(lines))
    return createStringError("it has " + Twine(lines.size()) + " lines, but the table wants " +
                             Twine(size));
  if (size >= 0)
    lines.truncate(size);
  if (const auto *empty = llvm::find(lines, ""); lines.empty() || empty != lines.end())
    return createStringError("line " + Twine(empty - lines.begin() + 1) + " is empty");

  std::array<DenseElementsAttr, 2> columns;
  if (llvm::Error error = readColumn(lines, getNumber(op, "key_index", kWholeLine), keyType, op)
                              .moveInto(columns[0]))
    return error;
  if (llvm::Error error =
          readColumn(lines, getNumber(op, "value_index", kLineNumber), valueType, op)
              .moveInto(columns[1]))
    return error;
  return columns;
}

} // namespace mlir::tfx
