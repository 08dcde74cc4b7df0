#include "Evaluation.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "tfx/Analysis/CallSites.h"
#include "tfx/Dialect/TF.h"

namespace mlir::tfx::shapes {

void State::widen(const State &other) {
  varies |= other.varies || !TF::Shape(believed).narrow(other.believed);
  isStale |= other.isStale;
  input = input ? input : other.input;
  proven.widen(other.proven);
  believed.widen(other.believed);
}

bool State::operator==(const State &other) const {
  return proven == other.proven && believed == other.believed && isStale == other.isStale &&
         varies == other.varies && isDead == other.isDead;
}

size_t Program::Hash::operator()(const Key &key) const {
  llvm::hash_code code = llvm::hash_value(key.first);
  for (const State &state : key.second)
    code =
        llvm::hash_combine(code, ArrayRef<int64_t>(state.believed), Attribute(state.proven.value),
                           state.proven.content ? state.proven.content->length : 0);
  return code;
}

Program::Program(ModuleOp module, bool dropsStaleShapes)
    : symbols(module), dropsStaleShapes(dropsStaleShapes) {
  constexpr int64_t kBaseSteps = 1'000'000;
  constexpr int64_t kStepsPerOp = 100;
  fullBudget = kBaseSteps;
  module.walk([&](Operation *) { fullBudget += kStepsPerOp; });
  budget = fullBudget;
}

// Other ops that name functions may batch or split what they pass.
SmallVector<OpFlow::Call, 1> Program::getFollowedCalls(Operation *op) const {
  if (!isa<TF::IfOp, TF::CaseOp, TF::WhileOp, CallOpInterface>(op))
    return {};
  SmallVector<OpFlow::Call, 1> calls = OpFlow(op).calls;
  bool fit = llvm::all_of(calls, [&](const OpFlow::Call &call) {
    func::FuncOp callee = getCallee(call);
    return callee && !callee.isExternal() && call.callee.getNestedReferences().empty() &&
           haveDtypesAlike(call.operands.getTypes(), callee.getArgumentTypes()) &&
           (!call.results || haveDtypesAlike(*call.results, callee.getResultTypes()));
  });
  return fit ? calls : SmallVector<OpFlow::Call, 1>();
}

const Program::Summary &Program::summarize(func::FuncOp function, const States &arguments) {
  // Evaluation recurses, and a chain of calls may be longer than the stack.
  constexpr size_t kMaxDepth = 128;
  Key key(function, arguments);
  if (auto found = summaries.find(key); found != summaries.end())
    return found->second;
  Summary summary{States(function.getNumResults()), false};
  if (hasBudget() && running.size() < kMaxDepth && running.insert(function)) {
    Evaluation evaluation(*this, function, arguments);
    summary = {std::move(evaluation.results), evaluation.hasMisfit};
    running.pop_back();
  } else {
    // No call has this key, so the function is still evaluated when it is asked for from nearer by.
    key.second.assign(arguments.size() + 1, {});
  }
  return summaries.try_emplace(std::move(key), std::move(summary)).first->second;
}

States Program::getInputs(func::FuncOp function) const {
  States inputs;
  for (Value argument : function.getArguments()) {
    auto knowledge = TF::ValueKnowledge::of(argument.getType());
    forgetIfReshaped(knowledge);
    inputs.push_back({knowledge, knowledge.shape, knowledge.content ? nullptr : argument});
  }
  return inputs;
}

void Program::findReshapedVariables() {
  auto isAssignment = [](VariableAccessOpInterface op) {
    return WalkResult(success(llvm::none_of(op.getVariableAccesses(), [](VariableAccess access) {
      return access.kind == VariableAccess::Assign;
    })));
  };
  if (!symbols.getOp()->walk(isAssignment).wasInterrupted())
    return;
  // A variable that is found can make the values of others less certain.
  for (size_t known = -1; std::exchange(known, reshaped.size()) != reshaped.size();) {
    summaries.clear();
    budget = fullBudget;
    for (auto function : cast<ModuleOp>(symbols.getOp()).getOps<func::FuncOp>())
      if (function.isPublic() && !function.isExternal())
        summarize(function, getInputs(function));
  }
}

void Program::noteAssignment(const State &handle, const State &value) {
  if (const auto &variable = handle.proven.content)
    if (!value.believed.implies(variable->declared) &&
        !llvm::is_contained(reshaped, variable->declared))
      reshaped.push_back(variable->declared);
}

void Program::forgetIfReshaped(TF::ValueKnowledge &handle) const {
  if (handle.content && llvm::is_contained(reshaped, handle.content->declared))
    handle.content = nullptr;
}

} // namespace mlir::tfx::shapes
