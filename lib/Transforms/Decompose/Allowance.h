#ifndef TFX_LIB_TRANSFORMS_DECOMPOSE_ALLOWANCE_H
#define TFX_LIB_TRANSFORMS_DECOMPOSE_ALLOWANCE_H

#include "tfx/Rewrite/Target.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::tfx {

/// Which ops may remain: those of a target, with its limits, and those that options add or remove.
class Allowance {
public:
  Allowance() = default;
  Allowance(const Target *target, ArrayRef<std::string> with, ArrayRef<std::string> without);

  struct Verdict {
    Limit::Kind kind;
    /// Empty unless a limit decides.
    StringRef reason = {};
  };

  bool lists(OperationName name) const;
  Verdict judge(Operation *op) const;

private:
  llvm::StringMap<bool> isListed;
  bool allowsOthers = false;
  bool foldsConstants = false;
  /// By the name of an op. Those for all ops have the empty name.
  llvm::StringMap<SmallVector<Limit, 0>> limits;
};

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_DECOMPOSE_ALLOWANCE_H
