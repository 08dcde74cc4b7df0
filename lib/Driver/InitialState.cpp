// An `.npz` file is a zip archive, here without compression, of one `.npy` file for each array.

#include "Freezing.h"
#include "tfx/Dialect/TFType.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/EndianStream.h"

namespace mlir::tfx {
namespace {

using llvm::createStringError;

/// NumPy's letter for the kind of number, or 0.
char getKind(Type element) {
  if (element.isInteger(1))
    return 'b';
  if (element.isInteger() && element.getIntOrFloatBitWidth() >= 8)
    return element.isUnsignedInteger() ? 'u' : 'i';
  if (element.isF16() || element.isF32() || element.isF64())
    return 'f';
  return isa<ComplexType>(element) ? 'c' : 0;
}

/// Empty if NumPy has no such array.
std::string encodeArray(ElementsAttr value) {
  auto dense = dyn_cast_or_null<DenseIntOrFPElementsAttr>(value);
  if (!(dense || isa_and_nonnull<DenseResourceElementsAttr>(value)) ||
      !getKind(value.getElementType()))
    return "";
  std::string shape;
  for (int64_t size : value.getShapedType().getShape())
    shape += std::to_string(size) + ",";
  std::string header = "{'descr': '<" + std::string(1, getKind(value.getElementType())) +
                       std::to_string(tf_type::getElementBytes(value.getElementType())) +
                       "', 'fortran_order': False, 'shape': (" + shape + ")}\n";
  std::string bytes("\x93NUMPY\x01\x00", 8);
  llvm::raw_string_ostream os(bytes);
  llvm::support::endian::write<uint16_t>(os, header.size(), llvm::endianness::little);
  bytes += header;
  if (dense && dense.getElementType().isInteger(1))
    llvm::append_range(bytes, dense.getValues<bool>());
  else
    for (int64_t copies = dense && dense.isSplat() ? dense.size() : 1; copies > 0; --copies)
      bytes += tf_type::getRawBytes(value);
  return bytes;
}

/// The fields that a file's two headers share.
void writeDescription(llvm::support::endian::Writer &out, StringRef name, StringRef content) {
  constexpr uint16_t kVersion = 20;
  constexpr uint16_t kHasUtf8Name = 1 << 11;
  constexpr uint16_t kFirstOfJanuary1980 = 1 << 5 | 1;
  out.write<uint16_t>({kVersion, kHasUtf8Name, /*stored*/ 0, /*time*/ 0, kFirstOfJanuary1980});
  auto size = static_cast<uint32_t>(content.size());
  out.write<uint32_t>({llvm::crc32(llvm::arrayRefFromStringRef(content)), size, size});
  out.write<uint16_t>({static_cast<uint16_t>(name.size()), /*extra bytes*/ 0});
}

} // namespace

llvm::Error writeInitialState(ArrayRef<StateVariable> state, raw_ostream &os) {
  std::string directory;
  llvm::raw_string_ostream directoryStream(directory);
  llvm::support::endian::Writer files(os, llvm::endianness::little);
  llvm::support::endian::Writer entries(directoryStream, llvm::endianness::little);
  uint64_t start = os.tell();
  llvm::StringSet<> written;
  for (const StateVariable &variable : state) {
    if (!written.insert(variable.input).second)
      continue;
    std::string name = variable.input + ".npy";
    std::string content = encodeArray(variable.initialValue);
    if (content.empty())
      return createStringError("the variable '" + variable.name.getValue() +
                               "' has no initial value that NumPy can hold");
    uint64_t offset = os.tell() - start;
    if (!llvm::isUInt<31>(offset + content.size()) || !llvm::isUInt<15>(written.size()))
      return createStringError("the state is too large for an .npz file");
    os << "PK\3\4";
    writeDescription(files, name, content);
    os << name << content;

    directoryStream << "PK\1\2";
    entries.write<uint16_t>(/*made by*/ 0);
    writeDescription(entries, name, content);
    entries.write<uint16_t>({/*comment bytes*/ 0, /*disk*/ 0, /*attributes*/ 0});
    entries.write<uint32_t>({/*attributes*/ 0, static_cast<uint32_t>(offset)});
    directoryStream << name;
  }
  auto offset = static_cast<uint32_t>(os.tell() - start);
  auto count = static_cast<uint16_t>(written.size());
  os << directory << "PK\5\6";
  files.write<uint16_t>({/*disks*/ 0, 0, count, count});
  files.write<uint32_t>({static_cast<uint32_t>(directory.size()), offset});
  files.write<uint16_t>(/*comment bytes*/ 0);
  return llvm::Error::success();
}

} // namespace mlir::tfx
