#include "tfx/Analysis/Liveness.h"

#include "mlir/IR/TypeUtilities.h"
#include "tfx/Analysis/HandleFlow.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/Copies.h"
#include "tfx/Dialect/TFVariableOps.h"

namespace mlir::tfx {

unsigned countReservedValues(Operation *op) {
  bool isTF2Loop = isa<TF::WhileOp>(op) && op->hasAttr("_num_original_outputs");
  return isTF2Loop ? std::min(op->getNumOperands(), 2U) : 0;
}

bool isDropoutSeed(tf_saved_model::GlobalTensorOp tensor) {
  return tensor.getSymName().contains("seed_generator_state") &&
         getElementTypeOrSelf(tensor.getType()).isInteger();
}

Liveness::Liveness(ModuleOp module, const CallSites &sites, bool dropsWrites) : sites(sites) {
  for (auto tensor : module.getOps<tf_saved_model::GlobalTensorOp>())
    if ((dropsWrites || isDropoutSeed(tensor)) && !tf_saved_model::isExported(tensor))
      hiddenTensors.insert(SymbolRefAttr::get(tensor));
  module.walk([&](Operation *op) {
    if (!isa<func::FuncOp>(op))
      forEachSymbolRef(op, [&](SymbolRefAttr name) { hiddenTensors.erase(name); });
  });
  for (auto function : module.getOps<func::FuncOp>())
    visit(function);
  propagate();
}

void Liveness::propagate() {
  while (!pending.empty()) {
    auto [subject, aspect] = pending.pop_back_val();
    unsigned index = std::exchange(knowledge[subject][aspect], kHolds);
    for (; index != kEndOfList && index != kHolds; index = implications[index].next)
      pending.push_back(implications[index].consequence);
  }
}

void Liveness::imply(Fact cause, Fact consequence) {
  unsigned next = std::exchange(knowledge[cause.first][cause.second], implications.size());
  implications.push_back({consequence, next});
}

void Liveness::tie(Fact lhs, Fact rhs) {
  imply(lhs, rhs);
  imply(rhs, lhs);
}

void Liveness::pass(OpOperand &use, Value target) {
  tie({&use, Itself}, factOf(target));
  if (isHandle(use.get()))
    tie(factOf(use.get(), Content), factOf(target, Content));
}

void Liveness::visit(func::FuncOp function) {
  pending.emplace_back(function, Itself);
  if (function.isExternal()) {
    pending.emplace_back(function, Effects);
    return;
  }
  for (BlockArgument argument : function.getArguments()) {
    if (!isHandle(argument))
      fromInputs.insert(argument);
    if (sites.isEditable(function))
      continue;
    pending.push_back(factOf(argument));
    Attribute tensor = function.getArgAttr(argument.getArgNumber(), tf_saved_model::kBoundInput);
    if (hiddenTensors.contains(tensor))
      tie(factOf(argument, Content),
          factOf(bindings.try_emplace(tensor, argument).first->second, Content));
    else
      pending.push_back(factOf(argument, Content));
  }
  function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) { visit(op, function); });
}

void Liveness::visit(Operation *op, func::FuncOp function) {
  Fact self(op, Itself);
  Operation *parent = op->getParentOp();
  imply(self, {parent, Itself});
  // Only in the regions of control flow is it known what runs, and where values go.
  bool isInPlainRegion = parent == function || isa<RegionBranchOpInterface>(parent);
  if (!isInPlainRegion || op == &op->getBlock()->back())
    imply({parent, Itself}, self);

  DenseSet<OpOperand *> passed;
  addPassedValues(op, passed);
  bool isStructured = sites.isEditableSite(op) || isa<RegionBranchOpInterface>(op);
  bool isPassingTerminator = isa<func::ReturnOp>(op)
                                 ? sites.isEditable(function) && !sites.getSites(function).empty()
                                 : isa<RegionBranchTerminatorOpInterface>(op) && isInPlainRegion;
  for (OpOperand &use : op->getOpOperands()) {
    imply({&use, Itself}, factOf(use.get()));
    if (passed.contains(&use) || isPassingTerminator)
      continue;
    imply(self, {&use, Itself});
    unsigned index = use.getOperandNumber();
    if (isHandle(use.get()) &&
        (index >= op->getNumResults() || !TF::getCopiedValue(op->getResult(index))))
      imply(self, factOf(use.get(), Content));
  }
  for (Value result : op->getResults()) {
    // A position that another call of the same function needs keeps this call too.
    imply(factOf(result), self);
    if (!isStructured)
      imply(self, factOf(result));
    if (isStructured || !isHandle(result))
      continue;
    if (Value source = TF::getCopiedValue(result))
      tie(factOf(source, Content), factOf(result, Content));
    else
      pending.push_back(factOf(result, Content));
  }
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Value argument : block.getArguments()) {
        fromInputs.insert(argument);
        if (!isStructured)
          pending.append({factOf(argument), factOf(argument, Content)});
      }
  if (op == &op->getBlock()->front() && parent == function && !op->getBlock()->isEntryBlock())
    for (Value argument : op->getBlock()->getArguments())
      pending.append({factOf(argument), factOf(argument, Content)});
  addEffects(op, function);
}

void Liveness::addPassedValues(Operation *op, DenseSet<OpOperand *> &passed) {
  if (!sites.isEditableSite(op) && !isa<RegionBranchOpInterface>(op))
    return;
  auto passAll = [&](OperandRange from, ValueRange to) {
    for (auto [index, target] : llvm::enumerate(to)) {
      passed.insert(&from.getBase()[index]);
      pass(from.getBase()[index], target);
    }
  };
  OpFlow flow(op);
  for (auto [from, to] : flow.edges)
    passAll(from, to);
  for (const OpFlow::Call &call : flow.calls) {
    func::FuncOp callee = sites.getCallee(call);
    Operation *returned = &callee.front().back();
    passAll(call.operands, callee.getArguments());
    if (call.results)
      passAll(returned->getOperands(), *call.results);
    else
      pending.emplace_back(&returned->getOpOperand(0), Itself);
  }
  for (Value reserved : op->getResults().take_front(countReservedValues(op)))
    imply({op, Itself}, factOf(reserved));
  if (auto loop = dyn_cast<TF::WhileRegionOp>(op))
    imply({op, Itself}, {&loop.getCond().front().back().getOpOperand(0), Itself});
}

/// A running statistic, such as batch norm's in training, is the model's state even if no result
/// shows it. A seed or a counter that only advances itself is not.
bool Liveness::updatesFromInputs(Operation *op) {
  auto takes = [&](const DenseSet<Value> &values) {
    return llvm::any_of(op->getOperands(), [&](Value operand) { return values.contains(operand); });
  };
  bool hasInputs = takes(fromInputs) || op->getNumRegions() != 0;
  bool hasHandles = llvm::any_of(op->getOperands(), isHandle);
  bool hasVariables = takes(fromVariables) || (hasHandles && !isa<TF::AssignVariableOp>(op));
  for (Value result : llvm::make_filter_range(op->getResults(), std::not_fn(isHandle))) {
    if (hasInputs)
      fromInputs.insert(result);
    if (hasVariables)
      fromVariables.insert(result);
  }
  return hasInputs && hasVariables;
}

void Liveness::addEffects(Operation *op, func::FuncOp function) {
  Fact self(op, Itself);
  bool isStatistic = !hiddenTensors.empty() && updatesFromInputs(op);
  auto needIf = [&](Fact cause) {
    imply(cause, self);
    imply(cause, {function, Effects});
  };
  if (sites.isEditableSite(op)) {
    for (const OpFlow::Call &call : OpFlow(op).calls)
      needIf({sites.getCallee(call), Effects});
    return;
  }
  auto known = dyn_cast<MemoryEffectOpInterface>(op);
  if (op->hasTrait<OpTrait::IsTerminator>() || op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
      (known && !known.hasEffect<MemoryEffects::Write>() &&
       !known.hasEffect<MemoryEffects::Free>()))
    return;

  SmallVector<MemoryEffects::EffectInstance> effects;
  if (known)
    known.getEffects(effects);
  bool onlyChangesVariables = !effects.empty() && llvm::all_of(effects, [](auto &effect) {
    return effect.getValue() && isHandle(effect.getValue());
  });
  if (!onlyChangesVariables || isStatistic) {
    pending.append({self, {function, Effects}});
    return;
  }
  for (auto &effect : effects)
    needIf(factOf(effect.getValue(), Content));
}

} // namespace mlir::tfx
