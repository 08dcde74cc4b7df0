#include "tfx/Analysis/CallSites.h"

#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"

namespace mlir::tfx {

/// In a graph, an operand is also an edge that says when the node runs.
static bool isPlainSite(Operation *op) {
  return isa<CallOpInterface, TF::IfOp, TF::CaseOp, TF::WhileOp>(op) &&
         !op->getParentOfType<tf_executor::GraphOp>();
}

bool haveDtypesAlike(TypeRange lhs, TypeRange rhs) {
  return llvm::map_to_vector(lhs, tf_type::getPlainElementType) ==
         llvm::map_to_vector(rhs, tf_type::getPlainElementType);
}

CallSites::CallSites(ModuleOp module) : symbols(module) {
  module.walk([&](Operation *op) { visit(op); });
  while (!newlyFixed.empty())
    for (Operation *site : getSites(newlyFixed.pop_back_val()))
      for (const OpFlow::Call &call : OpFlow(site).calls)
        fix(getCallee(call));
}

void CallSites::visit(Operation *op) {
  if (auto function = dyn_cast<func::FuncOp>(op);
      function && (!function.isPrivate() || !isOneReturningBlock(function) ||
                   function->hasAttr("tf.gradient") || function->getParentOp() != symbols.getOp()))
    fix(function);

  SmallVector<OpFlow::Call, 1> calls;
  if (isPlainSite(op))
    calls = OpFlow(op).calls;
  size_t references = 0;
  forEachSymbolRef(op, [&](SymbolRefAttr) { ++references; });
  bool fits = references == calls.size();
  for (const OpFlow::Call &call : calls) {
    func::FuncOp callee = getCallee(call);
    StringRef role = isa<TF::WhileOp>(op) ? call.attribute : "";
    fits &= callee && roles.try_emplace(callee, role).first->second == role &&
            haveDtypesAlike(call.arguments, callee.getArgumentTypes()) &&
            (!call.results || haveDtypesAlike(*call.results, callee.getResultTypes()));
    if (SmallVector<Operation *, 1> &list = sites[callee]; list.empty() || list.back() != op)
      list.push_back(op);
  }
  if (!fits)
    forEachSymbolRef(op, [&](SymbolRefAttr name) { fix(symbols.lookup(name.getRootReference())); });
}

void CallSites::fix(Operation *function) {
  if (fixed.insert(function).second)
    newlyFixed.push_back(function);
}

bool CallSites::isEditableSite(Operation *op) const {
  if (!isPlainSite(op))
    return false;
  OpFlow flow(op);
  return !flow.calls.empty() && isEditable(getCallee(flow.calls.front()));
}

ArrayRef<Operation *> CallSites::getSites(Operation *function) const {
  auto found = sites.find(function);
  return found == sites.end() ? ArrayRef<Operation *>() : found->second;
}

} // namespace mlir::tfx
