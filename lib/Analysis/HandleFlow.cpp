#include "tfx/Analysis/HandleFlow.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"

namespace mlir::tfx {

static bool haveHandlesAlike(TypeRange lhs, TypeRange rhs) {
  return std::ranges::equal(llvm::map_to_vector(lhs, tf_type::isHandle),
                            llvm::map_to_vector(rhs, tf_type::isHandle));
}

HandleFlow::HandleFlow(ModuleOp module, ArrayRef<std::pair<Value, unsigned>> made)
    : symbols(module) {
  for (auto [handle, origin] : made)
    addOrigin(handle, origin);
  SmallVector<Value> handles;
  auto collect = [&](ValueRange values) {
    llvm::copy_if(values, std::back_inserter(handles), isHandle);
  };
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    for (BlockArgument argument : function.getArguments())
      if (isHandle(argument))
        addOrigin(argument, argument.getArgNumber());
    function.getBody().walk([&](Block *block) {
      collect(block->getArguments());
      for (Operation &op : *block) {
        collect(op.getResults());
        connect(&op);
      }
    });
  }
  propagateOrigins();
  // What no argument reaches is made by some op, or is never made at all.
  for (Value handle : handles)
    if (!origins.contains(handle))
      addOrigin(handle, kElsewhere);
  propagateOrigins();
  findWrites(module);
}

void HandleFlow::connect(Operation *op) {
  if (isa<func::ReturnOp>(op)) {
    for (OpOperand &use : op->getOpOperands()) {
      if (isHandle(use.get())) {
        returnUses[use.get()].push_back(&use);
        followed[&use] = true;
      }
    }
    return;
  }
  OpFlow flow(op);
  for (auto [from, to] : flow.edges) {
    for (auto [index, target] : llvm::enumerate(to)) {
      OpOperand &use = from.getBase()[index];
      if (isHandle(use.get()))
        followed.try_emplace(&use, true).first->second &= isHandle(target);
      if (isHandle(target) && isHandle(use.get()))
        connect(use.get(), target);
      else if (isHandle(target))
        addOrigin(target, kElsewhere);
    }
  }
  for (const OpFlow::Call &call : flow.calls)
    connect(call);
}

func::FuncOp HandleFlow::getCallee(const OpFlow::Call &call) const {
  auto callee = symbols.lookup<func::FuncOp>(call.callee.getRootReference());
  bool follows = callee && !callee.isExternal() &&
                 haveHandlesAlike(call.arguments, callee.getArgumentTypes()) &&
                 (call.results ? haveHandlesAlike(*call.results, callee.getResultTypes())
                               : llvm::none_of(callee.getResultTypes(), tf_type::isHandle));
  return follows ? callee : nullptr;
}

void HandleFlow::connect(const OpFlow::Call &call) {
  func::FuncOp callee = getCallee(call);
  bool follows = callee != nullptr;
  for (auto [index, operand] : llvm::enumerate(call.operands))
    if (isHandle(operand))
      followed.try_emplace(&call.operands.getBase()[index], true).first->second &= follows;
  if (follows) {
    callSites[callee].push_back(call);
    return;
  }
  for (Value result : call.results.value_or(ValueRange()))
    if (isHandle(result))
      addOrigin(result, kElsewhere);
}

void HandleFlow::connect(Value from, Value to) {
  successors[from].push_back(to);
  for (unsigned origin : llvm::to_vector(getOrigins(from)))
    addOrigin(to, origin);
}

void HandleFlow::addOrigin(Value handle, unsigned origin) {
  if (!knownOrigins.insert({handle, origin}).second)
    return;
  origins[handle].push_back(origin);
  worklist.emplace_back(handle, origin);
}

void HandleFlow::propagateOrigins() {
  while (!worklist.empty()) {
    auto [handle, origin] = worklist.pop_back_val();
    for (Value next : successors.lookup(handle))
      addOrigin(next, origin);
    for (OpOperand *returned : returnUses.lookup(handle))
      propagateReturn(*returned, origin);
  }
}

void HandleFlow::propagateReturn(OpOperand &returned, unsigned origin) {
  auto function = cast<func::FuncOp>(returned.getOwner()->getParentOp());
  if (origin < kElsewhere)
    returns.try_emplace(function.getArgument(origin), &returned);
  for (const OpFlow::Call &call : callSites[function]) {
    if (!call.results)
      continue;
    Value result = (*call.results)[returned.getOperandNumber()];
    if (origin >= kElsewhere)
      addOrigin(result, origin);
    else
      connect(call.arguments[origin], result);
  }
}

/// An op that we do not know may do anything with what its regions capture.
static bool isInUnknownRegion(Operation *op) {
  for (op = op->getParentOp(); !isa<func::FuncOp>(op); op = op->getParentOp())
    if (!isa<HandleFlowOpInterface, RegionBranchOpInterface>(op))
      return true;
  return false;
}

void HandleFlow::findWrites(ModuleOp module) {
  SmallVector<BlockArgument> changed;
  auto record = [&](Value handle, OpOperand *write) {
    auto function = handle.getParentRegion()->getParentOfType<func::FuncOp>();
    for (unsigned origin : getOrigins(handle)) {
      if (origin >= kElsewhere)
        continue;
      OpOperand *&known = writes[function.getArgument(origin)];
      if (known && getAccess(*known) >= getAccess(*write))
        continue;
      known = write;
      changed.push_back(function.getArgument(origin));
    }
  };

  for (auto function : module.getOps<func::FuncOp>()) {
    function.getBody().walk([&](Operation *op) {
      for (OpOperand &use : op->getOpOperands())
        if (isHandle(use.get()) && (getAccess(use) > Access::Read || isInUnknownRegion(op)))
          record(use.get(), &use);
    });
  }
  while (!changed.empty()) {
    BlockArgument argument = changed.pop_back_val();
    for (const OpFlow::Call &call : callSites[argument.getOwner()->getParentOp()])
      record(call.arguments[argument.getArgNumber()], findWrite(argument));
  }
}

ArrayRef<unsigned> HandleFlow::getOrigins(Value handle) const {
  auto found = origins.find(handle);
  return found == origins.end() ? ArrayRef<unsigned>() : found->second;
}

HandleFlow::Access HandleFlow::getAccess(OpOperand &use) const {
  if (auto found = followed.find(&use); found != followed.end())
    return found->second ? Access::Forward : Access::Escape;
  SmallVector<MemoryEffects::EffectInstance> effects;
  if (auto user = dyn_cast<MemoryEffectOpInterface>(use.getOwner()))
    user.getEffectsOnValue(use.get(), effects);
  // A read of a reference to a handle copies the handle; it says nothing about the variable.
  if (effects.empty() || tf_type::isRef(use.get().getType()))
    return Access::Escape;
  auto isRead = [](auto &effect) { return isa<MemoryEffects::Read>(effect.getEffect()); };
  return llvm::all_of(effects, isRead) ? Access::Read : Access::Write;
}

OpOperand *HandleFlow::findWriteOrReturn(BlockArgument argument) const {
  OpOperand *write = findWrite(argument);
  return write ? write : returns.lookup(argument);
}

Value getForwardedSource(Value value) {
  Operation *producer = value.getDefiningOp();
  if (!producer)
    return {};
  OpFlow flow(producer);
  SmallVector<Value, 1> sources;
  for (auto [from, to] : flow.edges)
    for (auto [source, target] : llvm::zip(from, to))
      if (target == value)
        sources.push_back(source);
  return flow.calls.empty() && sources.size() == 1 ? sources[0] : nullptr;
}

Value lookThroughForwarding(Value value) {
  while (Value source = getForwardedSource(value))
    value = source;
  return value;
}

} // namespace mlir::tfx
