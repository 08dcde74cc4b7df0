// MLIR's printer builds two whole strings of each weight, a digit at a time, which would be over
// four fifths of a run. So the weights are written from here.

#include "Lowering.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

namespace mlir::tfx {

static void printHex(ArrayRef<char> bytes, raw_ostream &os) {
  constexpr size_t kChunk = 1 << 16;
  auto digit = [](uint8_t half) { return static_cast<char>(half + (half < 10 ? '0' : 'A' - 10)); };
  std::vector<char> text(2 * std::min(kChunk, bytes.size()));
  for (size_t begin = 0; begin < bytes.size(); begin += kChunk) {
    char *next = text.data();
    for (uint8_t byte : bytes.drop_front(begin).take_front(kChunk)) {
      *next++ = digit(byte >> 4);
      *next++ = digit(byte & 15);
    }
    os.write(text.data(), next - text.data());
  }
}

void printWithWeights(ModuleOp module, raw_ostream &os) {
  AsmState state(module,
                 OpPrintingFlags().enableDebugInfo().assumeVerified().elideLargeResourceString(0));
  module->print(os, state);
  os << "{-# dialect_resources: {builtin: {";
  llvm::ListSeparator comma(",");
  for (AsmDialectResourceHandle any : state.getDialectResources()[module->getDialect()]) {
    auto handle = cast<DenseResourceElementsHandle>(any);
    const AsmResourceBlob *blob = handle.getBlob();
    if (!blob)
      continue;
    std::array<char, 4> alignment{};
    llvm::support::endian::write32le(alignment.data(), blob->getDataAlignment());
    os << comma << "\n  \"";
    llvm::printEscapedString(handle.getKey(), os);
    os << "\": \"0x";
    printHex(alignment, os);
    printHex(blob->getData(), os);
    os << '"';
  }
  os << "\n}} #-}\n";
}

} // namespace mlir::tfx
