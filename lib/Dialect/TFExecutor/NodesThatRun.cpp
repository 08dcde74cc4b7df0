#include "tfx/Dialect/NodesThatRun.h"

#include "tfx/Dialect/TF.h"

namespace mlir::tf_executor {

DenseSet<Operation *> findNodesThatRun(GraphOp graph, function_ref<bool(Operation *)> mustRun) {
  Block &nodes = graph.getBody().front();
  DenseSet<Operation *> running;
  SmallVector<Operation *> worklist;
  auto run = [&](Operation *node) {
    if (node && node->getBlock() == &nodes && running.insert(node).second)
      worklist.push_back(node);
  };
  run(graph.getFetch());
  for (Operation &node : nodes)
    node.walk([&](Operation *op) { run(mustRun(op) ? &node : nullptr); });
  while (!worklist.empty()) {
    Operation *node = worklist.pop_back_val();
    if (auto source = dyn_cast<NextIterationSourceOp>(node))
      run(*source.getToken().user_begin());
    node->walk([&](Operation *op) {
      for (Value operand : op->getOperands())
        run(operand.getDefiningOp());
    });
  }
  return running;
}

bool runsInEachCall(Operation *op) {
  // It also runs an unused read or random op, but nobody can tell.
  auto known = dyn_cast<MemoryEffectOpInterface>(op);
  if (!isa_and_nonnull<TF::TFDialect>(op->getDialect()) || op->getNumRegions() != 0 ||
      (known && !known.hasEffect<MemoryEffects::Write>()))
    return false;
  const TF::OpSignature *signature = TF::findOpSignature(op->getName().stripDialect());
  return !signature || (signature->flags & TF::OpSignature::Stateful);
}

} // namespace mlir::tf_executor
