#include "tfx/Analysis/Effects.h"

#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/OpModel.h"
#include "tfx/Dialect/Queries.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"

namespace mlir::tfx {

using TF::OpSignature;

unsigned DerivedEffects::getOwn(Operation *op) {
  if (auto function = dyn_cast<func::FuncOp>(op))
    return function.isExternal() ? Reads | Writes : 0;
  if (isa<CallOpInterface, TF::IfOp, TF::CaseOp, TF::WhileOp, TF::NoOp>(op) ||
      isa_and_nonnull<tf_executor::TFExecutorDialect>(op->getDialect()) ||
      op->hasTrait<OpTrait::IsTerminator>() || op->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
    return 0;
  auto known = dyn_cast<MemoryEffectOpInterface>(op);
  if (known && known.hasNoEffect())
    return 0;
  const OpSignature *signature = TF::findSignatureOf(op);
  unsigned kinds = signature && (signature->flags & OpSignature::Blocks) ? Blocks : 0;
  if (!known || known.hasEffect<MemoryEffects::Write>() || known.hasEffect<MemoryEffects::Free>())
    kinds |= Reads | Writes;
  else if (known.hasEffect<MemoryEffects::Read>())
    kinds |= Reads;
  // A new list is never merged with another, but is the same in each run.
  else if (!signature || (signature->flags & OpSignature::Stateful))
    kinds |= Draws;
  return TF::isSeeded(op) ? kinds | Seeded : kinds;
}

DerivedEffects::DerivedEffects(ModuleOp module) {
  DenseMap<StringAttr, SmallVector<StringAttr, 1>> callers;
  SmallVector<StringAttr> changed;
  for (auto function : module.getOps<func::FuncOp>()) {
    StringAttr name = changed.emplace_back(function.getSymNameAttr());
    unsigned &kinds = functions[name] = getOwn(function);
    function.getBody().walk([&](Operation *op) {
      kinds |= getOwn(op);
      forEachSymbolRef(
          op, [&](SymbolRefAttr callee) { callers[callee.getRootReference()].push_back(name); });
    });
  }
  while (!changed.empty()) {
    StringAttr callee = changed.pop_back_val();
    unsigned kinds = functions[callee];
    for (StringAttr caller : callers[callee])
      if (unsigned &known = functions[caller]; kinds & ~known) {
        known |= kinds;
        changed.push_back(caller);
      }
  }
}

unsigned DerivedEffects::get(Operation *op) const {
  if (auto function = dyn_cast<func::FuncOp>(op))
    return functions.lookup(function.getSymNameAttr());
  unsigned kinds = 0;
  op->walk([&](Operation *inner) {
    kinds |= getOwn(inner);
    forEachSymbolRef(
        inner, [&](SymbolRefAttr name) { kinds |= functions.lookup(name.getRootReference()); });
  });
  return kinds;
}

void correctStatelessFlags(ModuleOp module) {
  std::optional<DerivedEffects> effects;
  for (auto function : module.getOps<func::FuncOp>())
    function.walk([&](Operation *op) {
      if (!isa<TF::IfOp, TF::CaseOp, TF::WhileOp>(op))
        return;
      setVetted(op);
      if (isMemoryEffectFree(op) && (effects ? *effects : effects.emplace(module)).get(op))
        op->setAttr("is_stateless", BoolAttr::get(op->getContext(), false));
    });
}

} // namespace mlir::tfx
