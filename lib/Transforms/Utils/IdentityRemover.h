#ifndef TFX_LIB_TRANSFORMS_UTILS_IDENTITYREMOVER_H
#define TFX_LIB_TRANSFORMS_UTILS_IDENTITYREMOVER_H

#include "tfx/Dialect/TFExecutor.h"

namespace mlir::tfx {

class IdentityRemover {
public:
  /// Makes the users of an Identity or IdentityN use its operands, where they accept those types,
  /// and erases it if no use is left. An island's only op goes with the island, whose control
  /// edges then move to its users. Returns whether the op was erased.
  bool bypass(Operation *identity);

private:
  /// Whether the island's users can take over what it orders.
  bool canDissolve(tf_executor::IslandOp island, Operation *identity);

  DenseMap<Operation *, bool> graphHasFrames;
};

/// Adds those of `controls` that the executor node does not have yet.
void addControlInputs(Operation *node, ValueRange controls);

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_UTILS_IDENTITYREMOVER_H
