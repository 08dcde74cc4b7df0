#include "tfx/Dialect/NodesThatRun.h"
#include "tfx/Dialect/Traits.h"
#include "tfx/Passes.h"
#include "tfx/Support/Nodes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_GRAPHPRUNINGPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_executor;

struct GraphPruning : impl::GraphPruningPassBase<GraphPruning> {
  using Base::Base;

  bool mustRun(Operation *op) {
    return TF::hasTrait(op, TF::trait::MustRun) ||
           llvm::is_contained(opsToPreserve, op->getName().getStringRef()) ||
           (getOperation().isPrivate() && runsInEachCall(op));
  }

  void runOnOperation() override {
    if (isWholeGraph(getOperation()))
      return markAllAnalysesPreserved();
    ErasedNodes erased;
    getOperation().walk([&](GraphOp graph) {
      Block &nodes = graph.getBody().front();
      DenseSet<Operation *> needed =
          findNodesThatRun(graph, [&](Operation *op) { return mustRun(op); });
      for (Operation &node : llvm::make_early_inc_range(llvm::reverse(nodes))) {
        if (needed.contains(&node))
          continue;
        auto island = dyn_cast<IslandOp>(node);
        if (!island || !island.getWrappedOp())
          erased.add(node.getLoc());
        if (island)
          for (Operation &op : island.getBody().front().without_terminator())
            erased.add(op.getLoc());
        node.erase();
      }
    });
    erased.dropColocations(getOperation());
  }
};

} // namespace
} // namespace mlir::tfx
