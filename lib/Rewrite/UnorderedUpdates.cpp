#include "UnorderedUpdates.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "tfx/Analysis/HandleFlow.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Dialect/Traits.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::tfx {
namespace {

using namespace tf_executor;

/// The edges of a graph. A node is known by its position, which is after those of its inputs.
class Edges {
public:
  explicit Edges(GraphOp graph) {
    for (Operation &node : graph.getBody().front()) {
      SmallVector<unsigned, 2> &from = inputs.emplace_back();
      node.walk([&](Operation *op) {
        for (Value operand : op->getOperands())
          if (auto found = positions.find(operand.getDefiningOp()); found != positions.end())
            from.push_back(found->second);
      });
      llvm::sort(from);
      budget += kSearchesPerEdge * std::ssize(from);
      positions[&node] = nodes.size();
      nodes.push_back(&node);
    }
    seenBy.resize(nodes.size());
    fetched.resize(nodes.size());
    fetched.set(nodes.size() - 1);
    for (unsigned node : llvm::reverse(llvm::seq<unsigned>(nodes.size())))
      if (fetched[node])
        for (unsigned input : inputs[node])
          fetched.set(input);
  }

  /// Whether `later` waits for `earlier`. To keep the time linear, all searches share a budget,
  /// after which only a direct edge is found.
  bool leadsTo(unsigned earlier, unsigned later) {
    auto waitsDirectly = [&](unsigned node) { return llvm::binary_search(inputs[node], earlier); };
    if (earlier == later || waitsDirectly(later))
      return true;
    SmallVector<unsigned> queue = {later};
    ++search;
    for (size_t next = 0; next < queue.size(); ++next) {
      for (unsigned input : llvm::reverse(inputs[queue[next]])) {
        if (input < earlier || !spend())
          break;
        if (std::exchange(seenBy[input], search) == search)
          continue;
        if (waitsDirectly(input))
          return true;
        queue.push_back(input);
      }
    }
    return false;
  }

  bool spend() { return --budget > 0; }

  SmallVector<Operation *> nodes;
  DenseMap<Operation *, unsigned> positions;
  BitVector fetched;

private:
  static constexpr int64_t kSearchesPerEdge = 64;

  std::vector<SmallVector<unsigned, 2>> inputs;
  std::vector<unsigned> seenBy;
  unsigned search = 0;
  int64_t budget = 1 << 20;
};

/// Where a handle comes from.
struct Origin {
  /// Equal for the handles of one variable.
  const void *variable = nullptr;
  /// The output of the last Switch on the way.
  OpResult branch;
  /// Whether it enters a loop whose iterations may overlap.
  bool entersParallelLoop = false;
};

struct Write {
  Operation *op;
  unsigned node;
  Origin origin;
};

class Orderer {
public:
  /// `updates` has the calls that lead to one too. `flow` is null if there is no such call.
  Orderer(GraphOp graph, const SetVector<Operation *> &updates, const HandleFlow *flow,
          Refusals &unordered)
      : edges(graph), updates(updates), flow(flow), unordered(unordered) {
    // A new edge would carry deadness between branches, and would make a client that runs one node
    // of the main graph run the other as well.
    mayAddEdges = !graph->getParentOp()->hasAttr("tf.entry_function") &&
                  llvm::all_of(edges.nodes, llvm::IsaPred<IslandOp, FetchOp>);
    for (auto [position, node] : llvm::enumerate(edges.nodes)) {
      if (auto sink = dyn_cast<NextIterationSinkOp>(node))
        backEdges.emplace_back(position, edges.positions.lookup(sink.getToken().getDefiningOp()));
      node->walk([&](Operation *op) { addWrites(op, position); });
    }
  }

  void run() {
    for (auto &[variable, writes] : writesByVariable) {
      auto isUpdate = [&](const Write &write) { return updates.contains(write.op); };
      auto isFetched = [&](const Write &write) { return edges.fetched[write.node]; };
      if (llvm::none_of(writes, isUpdate))
        continue;
      if (mayAddEdges && llvm::all_of(writes, isFetched))
        chain(writes);
      else if (!areOrdered(writes))
        leave(writes, "another write of its variable may run at the same time, and one of them "
                      "would be lost; join them with a control edge");
      else if (llvm::any_of(writes, [&](const Write &write) { return overlapsItself(write); }))
        leave(writes, "iterations of its loop may run at the same time, and updates would be "
                      "lost; set parallel_iterations to 1");
    }
  }

private:
  void addWrites(Operation *op, unsigned node) {
    // An assignment that nothing fetches, such as an initializer, is run on its own.
    if (!updates.contains(op) && !edges.fetched[node])
      return;
    for (auto [position, handle] : llvm::enumerate(op->getOperands())) {
      if (tf_type::isHandle(handle.getType()) && isWritten(op, position)) {
        Origin origin = findOrigin(handle);
        writesByVariable[origin.variable].push_back({op, node, origin});
      }
    }
  }

  bool isWritten(Operation *op, unsigned operand) const {
    if (hasEffect<MemoryEffects::Write>(op, op->getOperand(operand)))
      return true;
    return flow && llvm::any_of(OpFlow(op).calls, [&](const OpFlow::Call &call) {
             func::FuncOp callee = flow->getCallee(call);
             if (!callee || call.operands.empty())
               return false;
             unsigned argument = operand - call.operands.getBeginOperandIndex();
             return argument < call.operands.size() &&
                    flow->findWrite(callee.getArgument(argument));
           });
  }

  Origin findOrigin(Value handle) {
    SmallVector<Value> way;
    while (!origins.contains(handle)) {
      Operation *producer = handle.getDefiningOp();
      Value source = isa_and_nonnull<EnterOp, SwitchOp>(producer) ? producer->getOperand(0)
                                                                  : getForwardedSource(handle);
      if (source)
        way.push_back(std::exchange(handle, source));
      else
        origins[handle].variable = identify(handle);
    }
    Origin origin = origins[handle];
    for (Value copy : llvm::reverse(way)) {
      if (copy.getDefiningOp<SwitchOp>())
        origin.branch = cast<OpResult>(copy);
      if (auto enter = copy.getDefiningOp<EnterOp>())
        origin.entersParallelLoop |= enter.getParallelIterations() > 1;
      origins[copy] = origin;
    }
    return origin;
  }

  static const void *identify(Value handle) {
    auto op = handle.getDefiningOp<TF::VarHandleOp>();
    if (!op || op.getSharedName().value_or("").empty())
      return handle.getAsOpaquePointer();
    return StringAttr::get(op.getContext(),
                           op.getContainer().value_or("") + "/" + op.getSharedNameAttr().getValue())
        .getAsOpaquePointer();
  }

  void chain(ArrayRef<Write> writes) {
    for (auto [earlier, later] : llvm::zip(writes, writes.drop_front()))
      if (!edges.leadsTo(earlier.node, later.node) &&
          added.insert({earlier.node, later.node}).second)
        cast<IslandOp>(edges.nodes[later.node])
            .getControlInputsMutable()
            .append(cast<IslandOp>(edges.nodes[earlier.node]).getControl());
  }

  static bool excludeEachOther(const Write &lhs, const Write &rhs) {
    OpResult one = lhs.origin.branch;
    OpResult other = rhs.origin.branch;
    return one && other && one.getResultNumber() != other.getResultNumber() &&
           one.getOwner()->getOperand(1) == other.getOwner()->getOperand(1);
  }

  bool areOrdered(ArrayRef<Write> writes) {
    // While the writes form a chain, to follow the last is to follow all.
    bool isChain = true;
    for (auto [position, later] : llvm::enumerate(writes)) {
      for (const Write &earlier : llvm::reverse(writes.take_front(position))) {
        if (excludeEachOther(earlier, later))
          isChain = false;
        else if (!edges.leadsTo(earlier.node, later.node))
          return false;
        if (isChain)
          break;
        if (!edges.spend())
          return false;
      }
    }
    return true;
  }

  /// A write in a loop is safe if a loop variable waits for it, and it waits for that variable.
  bool overlapsItself(const Write &write) {
    if (!write.origin.entersParallelLoop)
      return false;
    for (auto [sink, source] : backEdges) {
      if (!edges.spend())
        break;
      if (edges.leadsTo(write.node, sink) && edges.leadsTo(source, write.node))
        return false;
    }
    return true;
  }

  void leave(ArrayRef<Write> writes, StringRef reason) {
    for (const Write &write : writes)
      unordered.try_emplace(write.op, reason);
  }

  Edges edges;
  const SetVector<Operation *> &updates;
  const HandleFlow *flow;
  Refusals &unordered;
  bool mayAddEdges;
  SmallVector<std::pair<unsigned, unsigned>> backEdges;
  DenseSet<std::pair<unsigned, unsigned>> added;
  DenseMap<Value, Origin> origins;
  llvm::MapVector<const void *, SmallVector<Write, 1>> writesByVariable;
};

/// TensorFlow overlaps the iterations of a loop that it lowers to Switch and Merge. Any number of
/// parallel iterations gives the same results.
void serializeIterations(Operation *loop) {
  auto count = loop->getAttrOfType<IntegerAttr>("parallel_iterations");
  if (count ? count.getValue().sgt(1) : loop->hasAttr("_lower_using_switch_merge"))
    loop->setAttr("parallel_iterations", Builder(loop).getI64IntegerAttr(1));
}

/// Adds the ops that hold one of `updates` or name a function that does, directly or not. Returns
/// whether there is such a function.
bool addEnclosingOps(SetVector<Operation *> &updates, ModuleOp module) {
  DenseMap<StringAttr, SmallVector<Operation *, 1>> users;
  if (module && !llvm::hasSingleElement(module.getOps()))
    module.walk([&](Operation *op) {
      forEachSymbolRef(op,
                       [&](SymbolRefAttr name) { users[name.getRootReference()].push_back(op); });
    });
  bool isCalled = false;
  for (size_t next = 0; next < updates.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
    if (auto function = dyn_cast<func::FuncOp>(updates[next])) {
      ArrayRef<Operation *> callers = users[function.getSymNameAttr()];
      updates.insert_range(callers);
      isCalled |= !callers.empty();
    } else if (Operation *parent = updates[next]->getParentOp()) {
      updates.insert(parent);
    }
  }
  return isCalled;
}

/// Gives the reason for which a call stays to the updates that it leads to.
void refuseInCallees(const SetVector<Operation *> &updates, ModuleOp module, Refusals &unordered) {
  SymbolTable symbols(module);
  auto pending = llvm::filter_to_vector(updates, [&](auto *op) { return unordered.contains(op); });
  while (!pending.empty()) {
    Operation *op = pending.pop_back_val();
    auto refuse = [&, reason = unordered.lookup(op)](Operation *inner) {
      if (updates.contains(inner) && unordered.try_emplace(inner, reason).second)
        pending.push_back(inner);
    };
    forEachSymbolRef(op, [&](auto name) { refuse(symbols.lookup(name.getRootReference())); });
    if (isa<func::FuncOp>(op))
      op->walk(refuse);
  }
}

} // namespace

Refusals orderUpdates(ArrayRef<Operation *> composites) {
  SetVector<Operation *> updates;
  for (Operation *op : composites)
    if (hasEffect<MemoryEffects::Write>(op))
      updates.insert(op);
  if (updates.empty())
    return Refusals();
  auto module = updates.front()->getParentOfType<ModuleOp>();
  bool isCalled = addEnclosingOps(updates, module);
  std::unique_ptr<HandleFlow> flow;
  if (isCalled && llvm::any_of(updates, llvm::IsaPred<GraphOp>))
    flow = std::make_unique<HandleFlow>(module);

  Refusals unordered;
  for (Operation *op : updates) {
    if (auto graph = dyn_cast<GraphOp>(op))
      Orderer(graph, updates, flow.get(), unordered).run();
    else if (isa<TF::WhileOp, TF::WhileRegionOp>(op))
      serializeIterations(op);
    else if (isCalled && TF::hasTrait(op, TF::trait::CallsInParallel))
      unordered[op] = "a parallel dataset or the like may run its function several times at "
                      "once, and updates would be lost";
  }
  if (isCalled && !unordered.empty())
    refuseInCallees(updates, module, unordered);
  return unordered;
}

} // namespace mlir::tfx
