#include "Fuzzing.h"

using namespace mlir;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  tfx::proto::GraphDef graph;
  if (llvm::errorToBool(tfx::parseProto({reinterpret_cast<const char *>(data), size}, graph)))
    return 0;
  tfx::ImportOptions options;
  options.graphAsFunction = size % 2 == 0;
  if (auto module = tfx::importGraphDef(graph, UnknownLoc::get(&tfx::fuzzingContext()), options))
    tfx::exercise(*module);
  return 0;
}
