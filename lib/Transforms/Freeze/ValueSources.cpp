#include "ValueSources.h"

#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"

namespace mlir::tfx {

ValueSources::ValueSources(ModuleOp module) : symbols(module) {
  auto connect = [&](ValueRange from, ValueRange to) {
    for (auto [source, target] : llvm::zip(from, to))
      sources[target].push_back(source);
  };
  module.walk([&](Operation *op) {
    if (isa<func::FuncOp, tf_executor::EnterOp, tf_executor::ExitOp>(op))
      return;
    OpFlow flow(op);
    for (const OpFlow::Edge &edge : flow.edges)
      connect(edge.from, edge.to);
    SmallPtrSet<Operation *, 2> followed;
    for (const OpFlow::Call &call : flow.calls) {
      auto callee = symbols.lookup<func::FuncOp>(call.callee.getRootReference());
      if (!callee || !callee.getBody().hasOneBlock() ||
          callee.getNumArguments() != call.arguments.size()) {
        if (call.results)
          connect(*call.results, *call.results);
        continue;
      }
      followed.insert(callee);
      connect(call.arguments, callee.getArguments());
      if (call.results)
        connect(callee.front().back().getOperands(), *call.results);
    }
    forEachSymbolRef(op, [&](SymbolRefAttr name) {
      if (Operation *function = symbols.lookup(name.getRootReference());
          !followed.contains(function))
        opaque.insert(function);
    });
  });
}

SmallVector<Value> ValueSources::findAll(Value value) const {
  SmallVector<Value> roots;
  SetVector<Value> visited;
  visited.insert(value);
  for (size_t next = 0; next < visited.size(); ++next) {
    Value current = visited[next];
    auto found = sources.find(current);
    auto function = isa<BlockArgument>(current)
                        ? dyn_cast<func::FuncOp>(current.getParentBlock()->getParentOp())
                        : nullptr;
    auto cast = current.getDefiningOp<TF::CastOp>();
    // The results of a call that cannot be followed are listed as their own sources.
    if (found == sources.end() || llvm::is_contained(found->second, current) ||
        (function && (function.isPublic() || opaque.contains(function))) ||
        (cast && !tf_type::areCastCompatible(cast->getOperand(0).getType(), current.getType())))
      roots.push_back(current);
    else
      visited.insert_range(found->second);
  }
  return roots;
}

Value ValueSources::find(Value value) const {
  SmallVector<Value> roots = findAll(value);
  return roots.size() == 1 ? roots[0] : nullptr;
}

Operation *ValueSources::findBound(Value value) const {
  auto bound = llvm::map_to_vector(findAll(value), [&](Value root) -> Operation * {
    auto argument = dyn_cast<BlockArgument>(root);
    auto function = argument ? dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp()) : nullptr;
    return function ? tf_saved_model::lookupBoundInput(function, argument.getArgNumber(), symbols)
                    : nullptr;
  });
  return !bound.empty() && llvm::all_equal(bound) ? bound[0] : nullptr;
}

} // namespace mlir::tfx
