#include "Fuzzing.h"
#include "tfx/Tools/Files.h"

using namespace mlir;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::string text(data, data + size);
  if (llvm::errorToBool(tfx::checkNesting(text)))
    return 0;
  if (auto module = parseSourceString<ModuleOp>(text, &tfx::fuzzingContext()))
    tfx::exercise(*module);
  return 0;
}
