#include "IdentityRemover.h"

#include "tfx/Dialect/TF.h"

namespace mlir::tfx {

/// TensorFlow's plain ops take any compatible type. Terminators and other dialects do not.
static void redirectUses(Value from, Value to) {
  bool sameDtype =
      tf_type::getPlainElementType(from.getType()) == tf_type::getPlainElementType(to.getType());
  from.replaceUsesWithIf(to, [&](OpOperand &use) {
    Operation *user = use.getOwner();
    return from.getType() == to.getType() ||
           (sameDtype && isa_and_nonnull<TF::TFDialect>(user->getDialect()) &&
            user->getNumRegions() == 0 && user != &user->getBlock()->back());
  });
}

void addControlInputs(Operation *node, ValueRange controls) {
  for (Value control : controls)
    if (!llvm::is_contained(node->getOperands(), control))
      node->insertOperands(node->getNumOperands(), control);
}

bool IdentityRemover::canDissolve(tf_executor::IslandOp island, Operation *identity) {
  bool hasEdges = !island.getControlInputs().empty() || !island.getControl().use_empty();
  if (!hasEdges && identity->getNumOperands() == 1 && island.getWrappedOp())
    return true;
  // Under TF1 control flow an island also decides which frame its users are in, and whether they
  // are dead.
  auto [hasFrames, isNew] = graphHasFrames.try_emplace(island->getParentOp());
  if (isNew)
    hasFrames->second = hasTF1ControlFlow(island->getParentOfType<tf_executor::GraphOp>());
  if (hasFrames->second)
    return false;
  // Only a node can make a result wait, and the fetched controls are the function's interface.
  return llvm::none_of(island->getUses(), [&](OpOperand &use) {
    return isa<tf_executor::FetchOp>(use.getOwner()) &&
           (use.get() == island.getControl() || !island.getControlInputs().empty());
  });
}

/// Gives the users of the island the control edges that went through it.
static void passOnControlEdges(tf_executor::IslandOp island, Operation *identity) {
  Block *graph = island->getBlock();
  for (Operation *user : llvm::to_vector(island->getUsers()))
    addControlInputs(graph->findAncestorOpInBlock(*user), island.getControlInputs());
  for (Operation *user : llvm::to_vector(island.getControl().getUsers())) {
    // An op inside an island may take a control too, but not as an edge.
    if (user->getBlock() != graph)
      continue;
    user->eraseOperand(llvm::find(user->getOperands(), island.getControl()) -
                       user->operand_begin());
    for (Value input : identity->getOperands())
      if (Operation *producer = input.getDefiningOp(); producer && producer->getBlock() == graph)
        addControlInputs(user, producer->getResults().back());
  }
}

bool IdentityRemover::bypass(Operation *identity) {
  if (identity->getNumOperands() != identity->getNumResults())
    return false;
  auto sourceOf = [&](Value value) {
    auto result = dyn_cast<OpResult>(value);
    return result && result.getOwner() == identity ? identity->getOperand(result.getResultNumber())
                                                   : value;
  };

  Operation *removed = identity;
  auto island = dyn_cast<tf_executor::IslandOp>(identity->getParentOp());
  if (island && !identity->getPrevNode() && identity->getNextNode() == island.getYield()) {
    if (!canDissolve(island, identity))
      return false;
    passOnControlEdges(island, identity);
    for (auto [output, yielded] : llvm::zip(island.getOutputs(), island.getYield().getFetches()))
      redirectUses(output, sourceOf(yielded));
    removed = island;
  } else {
    for (Value result : identity->getResults())
      redirectUses(result, sourceOf(result));
  }
  if (!removed->use_empty())
    return false;
  removed->erase();
  return true;
}

} // namespace mlir::tfx
