#include "tfx/Dialect/Traits.h"

#include "llvm/ADT/StringMap.h"

namespace mlir::TF {
namespace trait {
namespace {

struct OpWithTrait {
  Trait trait;
  const char *op;
};

#define GET_OpsWithTraits_IMPL
#include "tfx/Dialect/TF/Traits.h.inc"

} // namespace
} // namespace trait

bool hasTrait(Operation *op, trait::Trait wanted) {
  static const auto traitsByName = [] {
    llvm::StringMap<SmallVector<trait::Trait, 2>> all;
    for (const trait::OpWithTrait &row : trait::OpsWithTraits)
      all[row.op].push_back(row.trait);
    return all;
  }();
  auto found = traitsByName.find(op->getName().getStringRef());
  return found != traitsByName.end() && llvm::is_contained(found->second, wanted);
}

} // namespace mlir::TF
