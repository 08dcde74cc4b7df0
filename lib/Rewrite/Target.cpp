#include "tfx/Rewrite/Target.h"

namespace mlir::tfx {
namespace {

SmallVector<Target> &targets() {
  static SmallVector<Target> registered;
  return registered;
}

SmallVector<Limit> &limits() {
  static SmallVector<Limit> registered;
  return registered;
}

} // namespace

const Target *findTarget(StringRef name) {
  const auto *found = llvm::find_if(getTargets(), [&](auto &one) { return one.name == name; });
  return found == getTargets().end() ? nullptr : found;
}

void registerTarget(const Target &target) {
  llvm::erase_if(targets(), [&](const Target &other) { return other.name == target.name; });
  llvm::erase_if(limits(), [&](const Limit &old) { return old.family == target.family; });
  targets().push_back(target);
}

void registerLimit(const Limit &limit) { limits().push_back(limit); }

ArrayRef<Limit> getLimits() { return limits(); }

ArrayRef<Target> getTargets() { return targets(); }

} // namespace mlir::tfx
