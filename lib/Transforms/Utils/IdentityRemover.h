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

  /// Makes an executor node wait for `control`.
  void addControlInput(Operation *node, Value control);

  /// Settles the control edges. Until then they may repeat, and pass through NoOp nodes. Such a
  /// node stays where many nodes wait for many.
  void finish();

private:
  /// Whether the island's users can take over what it orders.
  bool canDissolve(tf_executor::IslandOp island, Operation *identity);
  /// Gives the users of the island the control edges that went through it.
  void passOnControlEdges(tf_executor::IslandOp island, Operation *identity);
  Value addJoin(tf_executor::IslandOp before, ValueRange controls);

  DenseMap<Operation *, bool> graphHasFrames;
  /// What `finish` has to look at.
  SetVector<Block *> graphs;
  DenseSet<Operation *> joins;
  DenseSet<Operation *> changed;
};

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_UTILS_IDENTITYREMOVER_H
