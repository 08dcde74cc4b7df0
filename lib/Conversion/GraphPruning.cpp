#include "tfx/Conversion/Nodes.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_GRAPHPRUNINGPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_executor;

struct GraphPruning : impl::GraphPruningPassBase<GraphPruning> {
  using Base::Base;

  bool mustRun(Operation &node) const {
    auto check = [&](Operation *op) {
      StringRef name = op->getName().getStringRef();
      bool found = name.contains("TPUEmbedding") || name == "tf.TPUCompileSucceededAssert" ||
                   name == "tf._InternalTestMustExecuteTrait_" ||
                   llvm::is_contained(opsToPreserve, name);
      return found ? WalkResult::interrupt() : WalkResult::advance();
    };
    return isa<FetchOp>(node) || node.walk(check).wasInterrupted();
  }

  DenseSet<Operation *> findNeeded(Block &nodes) const {
    DenseSet<Operation *> needed;
    SmallVector<Operation *> worklist;
    auto need = [&](Operation *node) {
      if (node && node->getBlock() == &nodes && needed.insert(node).second)
        worklist.push_back(node);
    };
    for (Operation &node : nodes)
      if (mustRun(node))
        need(&node);
    while (!worklist.empty()) {
      Operation *node = worklist.pop_back_val();
      if (auto source = dyn_cast<NextIterationSourceOp>(node))
        need(*source.getToken().user_begin());
      node->walk([&](Operation *op) {
        for (Value operand : op->getOperands())
          need(operand.getDefiningOp());
      });
    }
    return needed;
  }

  void runOnOperation() override {
    if (isWholeGraph(getOperation()))
      return markAllAnalysesPreserved();
    ErasedNodes erased;
    getOperation().walk([&](GraphOp graph) {
      Block &nodes = graph.getBody().front();
      DenseSet<Operation *> needed = findNeeded(nodes);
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
