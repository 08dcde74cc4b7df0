#include "tfx/Conversion/Nodes.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_EXECUTORTOFUNCTIONALPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_executor;

/// The first op that has no straight-line form, or null.
Operation *findObstacle(GraphOp graph) {
  for (Operation &node : graph.getBody().front().without_terminator())
    if (!isa<IslandOp>(node))
      return &node;
  for (IslandOp island : graph.getOps<IslandOp>())
    for (Operation *user : island.getControl().getUsers())
      if (user->getParentOp() != graph)
        return user;
  return nullptr;
}

void report(Operation *obstacle) {
  if (!isa<GraphOp>(obstacle->getParentOp())) {
    obstacle->emitOpError("takes a control edge as an operand, which only a graph can give it");
    return;
  }
  InFlightDiagnostic error =
      obstacle->emitOpError("is not supported for lifting out of tf_executor.graph, expected "
                            "tf_executor.island");
  error << ": TF1 control flow has no straight-line form; build the model with "
           "tf.compat.v1.enable_control_flow_v2()";
}

/// A graph's nodes come after all that they depend on, so their order is the program's.
void flatten(GraphOp graph) {
  for (IslandOp island : graph.getOps<IslandOp>()) {
    auto &ops = island.getBody().front().getOperations();
    graph->getBlock()->getOperations().splice(graph->getIterator(), ops, ops.begin(),
                                              std::prev(ops.end()));
    island.getOutputs().replaceAllUsesWith(island.getYield().getFetches());
  }
  graph->replaceAllUsesWith(getDataOperands(graph.getFetch()));
  graph.erase();
}

struct ExecutorToFunctional : impl::ExecutorToFunctionalPassBase<ExecutorToFunctional> {
  using Base::Base;

  void runOnOperation() override {
    if (keepUnsupported && isWholeGraph(getOperation()))
      return markAllAnalysesPreserved();
    SmallVector<GraphOp> graphs;
    WalkResult checked = getOperation().walk([&](GraphOp graph) {
      Operation *obstacle = findObstacle(graph);
      if (!obstacle)
        graphs.push_back(graph);
      else if (!keepUnsupported)
        return report(obstacle), WalkResult::interrupt();
      return WalkResult::advance();
    });
    if (checked.wasInterrupted())
      return signalPassFailure();
    llvm::for_each(graphs, flatten);
  }
};

} // namespace
} // namespace mlir::tfx
