#include "StraightLine.h"
#include "tfx/Analysis/Effects.h"
#include "tfx/Passes.h"
#include "tfx/Support/EntryNames.h"
#include "tfx/Support/Nodes.h"
#include "llvm/ADT/SparseBitVector.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_FLATTENGRAPHSPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_executor;
using enum DerivedEffects::Kind;
using Nodes = DenseSet<Operation *>;

/// Visits the ops that make what `node` and the ops in it take.
void forEachProducer(Operation *node, function_ref<void(Value, Operation *)> visit) {
  node->walk([&](Operation *op) {
    for (Value operand : op->getOperands())
      if (Operation *producer = operand.getDefiningOp(); producer && !node->isAncestor(producer))
        visit(operand, producer);
  });
}

/// Whether each output of the function runs all of the graph that it would in a straight line: the
/// writes, and the reads before them. A control fetch with a name is an output, and all outputs
/// wait for one without.
bool eachOutputRunsAllWrites(func::FuncOp function, GraphOp graph, const DerivedEffects &effects) {
  using Outputs = llvm::SparseBitVector<>;
  DenseMap<Operation *, Outputs> waiting;
  auto getWaiting = [&](Value value) -> Outputs & {
    if (value.getDefiningOp() == graph)
      value = graph.getFetch().getOperand(cast<OpResult>(value).getResultNumber());
    return waiting[value.getDefiningOp()];
  };
  Operation *end = &graph->getBlock()->back();
  ValueRange controls = graph.getFetch().getOperands().drop_front(graph.getNumResults());
  bool isCall = !controls.empty() && EntryNames(function).controlOutputs.empty();
  Outputs all;
  unsigned count = 0;
  for (Value output :
       llvm::concat<Value>(ValueRange(end->getOperands()), isCall ? ValueRange() : controls)) {
    getWaiting(output).set(count);
    all.set(count++);
  }
  for (Value control : isCall ? controls : ValueRange())
    getWaiting(control) |= all;

  auto passOn = [&](Operation *op) {
    Outputs outputs = std::move(waiting[op]);
    waiting.erase(op);
    forEachProducer(op, [&](Value operand, Operation *) { getWaiting(operand) |= outputs; });
    return outputs == all;
  };
  for (Operation *op = end->getPrevNode(); op != graph; op = op->getPrevNode())
    passOn(op);
  unsigned ordered = Writes;
  for (Operation &node : llvm::reverse(graph.getBody().front().without_terminator())) {
    unsigned kinds = effects.get(&node);
    if (!passOn(&node) && (kinds & ordered))
      return false;
    if ((kinds & Writes) && !isCall)
      ordered |= Reads;
  }
  return true;
}

bool needsItsEdges(func::FuncOp function, GraphOp graph, const DerivedEffects &effects) {
  if (!(effects.get(function) & Writes))
    return false;
  auto has = [&](unsigned kinds) {
    return llvm::count_if(graph.getOps(),
                          [&](Operation &node) { return effects.get(&node) & kinds; });
  };
  return (has(Blocks) != 0 && has(Reads | Writes) > 1) ||
         (function.isPublic() && graph->getParentOp() == function &&
          !eachOutputRunsAllWrites(function, graph, effects));
}

/// Erases the `moved` islands, and makes the graph return what the ops after it use.
void closeUp(GraphOp graph, const Nodes &moved) {
  FetchOp fetch = graph.getFetch();
  graph->replaceAllUsesWith(getDataOperands(fetch));
  fetch->eraseOperands(0, graph.getNumResults());
  auto isOutside = [&](OpOperand &use) { return !graph->isAncestor(use.getOwner()); };
  auto isKept = [&](Value control) { return !moved.contains(control.getDefiningOp()); };
  SmallVector<Value> results;
  for (IslandOp island : graph.getOps<IslandOp>()) {
    island->setOperands(llvm::filter_to_vector(island.getControlInputs(), isKept));
    for (Value output : island.getOutputs())
      if (llvm::any_of(output.getUses(), isOutside))
        results.push_back(output);
  }
  for (Operation *island : moved)
    island->erase();

  fetch->insertOperands(0, results);
  OpBuilder builder(graph);
  auto rest = GraphOp::create(builder, graph.getLoc(), ValueRange(results).getTypes());
  for (auto [inner, outer] : llvm::zip(results, rest.getResults()))
    inner.replaceUsesWithIf(outer, isOutside);
  rest.getBody().takeBody(graph.getBody());
  graph.erase();
}

/// Moves the nodes that need no effect to before the graph, and those that no effect needs to after
/// it. There they can be folded and merged.
void flattenAroundEffects(GraphOp graph, const DerivedEffects &effects) {
  Nodes before;
  Nodes staying;
  for (Value control : graph.getFetch().getOperands().drop_front(graph.getNumResults()))
    staying.insert(control.getDefiningOp());
  auto islands = llvm::to_vector(graph.getOps<IslandOp>());
  for (IslandOp island : islands) {
    bool waits = staying.contains(island);
    if (effects.get(island) & (Reads | Writes))
      staying.insert(island);
    forEachProducer(island, [&](Value operand, Operation *producer) {
      if (producer->getParentOp() != graph || before.contains(producer))
        return;
      waits = true;
      if (isControl(operand))
        staying.insert(island);
    });
    if (!waits && !staying.contains(island))
      before.insert(island);
  }
  for (IslandOp island : llvm::reverse(islands))
    if (staying.contains(island))
      forEachProducer(island, [&](Value, Operation *producer) {
        if (!before.contains(producer))
          staying.insert(producer);
      });

  Nodes moved;
  Operation *next = graph->getNextNode();
  for (IslandOp island : islands)
    if (!staying.contains(island) && moved.insert(island).second)
      moveOutOfGraph(island, before.contains(island) ? graph : next);
  if (!moved.empty())
    closeUp(graph, moved);
}

struct FlattenGraphs : impl::FlattenGraphsPassBase<FlattenGraphs> {
  void runOnOperation() override {
    SmallVector<GraphOp> graphs;
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!isWholeGraph(function))
        function.walk([&](GraphOp graph) { graphs.push_back(graph); });
    llvm::erase_if(graphs, findObstacle);
    if (graphs.empty())
      return markAllAnalysesPreserved();
    DerivedEffects effects(getOperation());
    for (GraphOp graph : graphs)
      if (needsItsEdges(graph->getParentOfType<func::FuncOp>(), graph, effects))
        flattenAroundEffects(graph, effects);
      else
        flatten(graph);
  }
};

} // namespace
} // namespace mlir::tfx
