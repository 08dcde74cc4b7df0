#include "tfx/Dialect/TFSignatures.h"

namespace mlir::TF {
namespace {

using Effect = OpSignature::Effect;
using enum OpSignature::Flag;
using enum OpSignature::ArgFlag;
using enum OpSignature::AttrFlag;

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the generated rows give the length
const OpSignature kSignatures[] = {
#include "OpSignatures.inc"
};

} // namespace

const int kGraphDefVersion = TFX_GRAPH_DEF_VERSION;

const OpSignature *findOpSignature(StringRef name) {
  const auto *row =
      llvm::partition_point(kSignatures, [&](const auto &other) { return other.name < name; });
  return row != std::end(kSignatures) && row->name == name ? row : nullptr;
}

} // namespace mlir::TF
