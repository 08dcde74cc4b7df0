#include "IdentityRemover.h"

#include "tfx/Dialect/TF.h"
#include "tfx/Support/Nodes.h"

namespace mlir::tfx {

using tf_executor::IslandOp;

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

void IdentityRemover::addControlInput(Operation *node, Value control) {
  node->insertOperands(node->getNumOperands(), control);
  changed.insert(node);
  graphs.insert(node->getBlock());
}

bool IdentityRemover::canDissolve(IslandOp island, Operation *identity) {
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

Value IdentityRemover::addJoin(IslandOp before, ValueRange controls) {
  if (controls.size() == 1)
    return controls.front();
  OpBuilder builder(before);
  IslandOp join = wrapInIsland(TF::NoOp::create(builder, before.getLoc()), controls);
  joins.insert(join);
  return join.getControl();
}

void IdentityRemover::passOnControlEdges(IslandOp island, Operation *identity) {
  Block *graph = island->getBlock();
  SetVector<Operation *> users;
  for (Value output : island.getOutputs())
    for (Operation *user : output.getUsers())
      users.insert(graph->findAncestorOpInBlock(*user));
  SmallVector<Value> controls(island.getControlInputs());
  if (!controls.empty() && !users.empty()) {
    controls = {addJoin(island, controls)};
    for (Operation *user : users)
      addControlInput(user, controls.front());
  }

  if (island.getControl().use_empty())
    return;
  for (Value input : identity->getOperands())
    if (Operation *producer = input.getDefiningOp(); producer && producer->getBlock() == graph)
      controls.push_back(producer->getResults().back());
  // An op inside an island may take a control too, but not as an edge.
  island.getControl().replaceUsesWithIf(addJoin(island, controls), [&](OpOperand &use) {
    if (use.getOwner()->getBlock() != graph)
      return false;
    changed.insert(use.getOwner());
    return true;
  });
  graphs.insert(graph);
}

/// Gives `node` the inputs of the `passed` joins in the place of those, and each control once.
static void lookThrough(const DenseSet<Operation *> &passed, Operation *node) {
  OperandRange data = tf_executor::getDataOperands(node);
  // GCC 16's library cannot copy from a reversed range of operands.
  SmallVector<Value> pending(node->getOperands().drop_front(data.size()));
  std::ranges::reverse(pending);
  SmallVector<Value> operands(data);
  DenseSet<Value> seen;
  while (!pending.empty()) {
    Value control = pending.pop_back_val();
    if (!seen.insert(control).second)
      continue;
    if (Operation *join = control.getDefiningOp(); passed.contains(join))
      for (unsigned index : llvm::reverse(llvm::seq(join->getNumOperands())))
        pending.push_back(join->getOperand(index));
    else
      operands.push_back(control);
  }
  node->setOperands(operands);
}

void IdentityRemover::finish() {
  // To copy a longer list to several users would take inputs times users edges.
  constexpr unsigned kMaxCopiedControls = 8;
  DenseSet<Operation *> passed;
  for (Block *graph : graphs) {
    SmallVector<Operation *> erased;
    for (Operation &node : *graph) {
      bool isJoin = joins.contains(&node);
      // The one user of a join reads the list that the join has, however long a chain they form.
      bool isShared = isJoin && node.getResult(0).hasNUsesOrMore(2);
      if (isJoin ? isShared : changed.contains(&node))
        lookThrough(passed, &node);
      if (isJoin && (!isShared || node.getNumOperands() <= kMaxCopiedControls)) {
        passed.insert(&node);
        erased.push_back(&node);
      }
    }
    for (Operation *join : llvm::reverse(erased))
      join->erase();
    passed.clear();
  }
  *this = IdentityRemover();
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
  auto island = dyn_cast<IslandOp>(identity->getParentOp());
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
  changed.erase(removed);
  removed->erase();
  return true;
}

} // namespace mlir::tfx
