#include "Freeze.h"
#include "Transforms/Utils/Specializer.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Dialect/TFVariableOps.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::tfx::freeze {

Diagnostic &Problems::add(Operation *op) {
  return errors.emplace_back(op, Diagnostic(op->getLoc(), DiagnosticSeverity::Error)).second;
}

Diagnostic &Problems::addUse(Operation *op, GlobalTensorOp tensor) {
  return add(op) << "could not rewrite use of immutable bound input " << SymbolRefAttr::get(tensor)
                 << ": ";
}

void Problems::emit(ModuleOp module) {
  DenseMap<Operation *, SmallVector<Diagnostic *, 1>> byOp;
  for (auto &[op, error] : errors)
    byOp[op].push_back(&error);
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    llvm::StringSet<> seen;
    for (Diagnostic *error : byOp.lookup(op))
      if (seen.insert(error->str()).second)
        module.getContext()->getDiagEngine().emit(std::move(*error));
  });
}

namespace {

class Planner {
public:
  Planner(ModuleOp module, const HandleFlow &flow, Problems &problems)
      : module(module), flow(flow), problems(problems),
        specializer(module, flow.getSymbols(), "_frozen_") {}

  std::deque<Specialization> run() {
    for (auto function : module.getOps<func::FuncOp>())
      requestExported(function);
    while (Specialization *next = specializer.takeNext()) {
      if (specializer.isOverBudget()) {
        problems.add(next->original)
            << "freezing needs too many specialised copies of this function and its callers: they "
            << Specializer<Specialization>::kOverBudget;
        break;
      }
      visit(*next);
    }
    return std::move(specializer.copies);
  }

private:
  void requestExported(func::FuncOp function) {
    std::vector<GlobalTensorOp> binding(function.getNumArguments());
    for (auto [index, frozen] : llvm::enumerate(binding)) {
      auto tensor = dyn_cast_or_null<GlobalTensorOp>(
          tf_saved_model::lookupBoundInput(function, index, flow.getSymbols()));
      if (!tensor || tensor.getIsMutable())
        continue;
      if (function.isExternal())
        problems.addUse(function, tensor) << "the function has no body";
      else
        frozen = tensor;
    }
    request(function, std::move(binding));
  }

  /// Null if nothing is bound.
  const Specialization *request(func::FuncOp function, std::vector<GlobalTensorOp> binding) {
    if (llvm::none_of(binding, [](GlobalTensorOp tensor) { return tensor; }))
      return nullptr;
    auto [copy, isNew] = specializer.request(function, {binding.begin(), binding.end()});
    copy.binding = std::move(binding);
    if (tf_saved_model::isExported(function))
      copy.name = function.getSymNameAttr();
    return &copy;
  }

  void visit(Specialization &specialization) {
    current = &specialization;
    tensors.clear();
    reportedChoices.clear();
    specialization.original.walk<WalkOrder::PreOrder>([&](Operation *op) {
      for (Value result : op->getResults())
        resolve(result, op);
      for (Region &region : op->getRegions())
        for (Block &block : region)
          for (Value argument : block.getArguments())
            resolve(argument, op);
    });
    specialization.original.walk<WalkOrder::PreOrder>([&](Operation *op) {
      bool follows = true;
      for (OpOperand &use : op->getOpOperands())
        if (GlobalTensorOp tensor = tensors.lookup(use.get()))
          follows &= check(use, tensor);
      if (follows)
        specializeCallees(op);
    });
  }

  /// Notes which frozen tensor `value` is, if any.
  void resolve(Value value, Operation *owner) {
    auto candidates = llvm::map_to_vector<2>(flow.getOrigins(value), [&](unsigned origin) {
      return origin == HandleFlow::kElsewhere ? GlobalTensorOp() : current->binding[origin];
    });
    if (!llvm::all_equal(candidates)) {
      for (GlobalTensorOp tensor : candidates)
        if (tensor && reportedChoices.insert(tensor).second)
          problems.addUse(owner, tensor) << "here it is one of several handles, chosen at run time";
    } else if (!candidates.empty() && candidates[0]) {
      tensors[value] = candidates[0];
      current->handles.emplace_back(value, candidates[0]);
    }
  }

  bool check(OpOperand &use, GlobalTensorOp tensor) {
    Operation *op = use.getOwner();
    auto fail = [&]() -> Diagnostic & {
      return problems.addUse(op, tensor) << "'" << op->getName() << "' ";
    };
    switch (flow.getAccess(use)) {
    case HandleFlow::Access::Write:
      fail() << "writes it";
      return false;
    case HandleFlow::Access::Escape:
      fail() << (OpFlow(op).calls.empty()
                     ? "may do anything with the handle"
                     : "passes it to a function that has no body or does not fit the call");
      return false;
    case HandleFlow::Access::Forward:
      if (isa<func::ReturnOp>(op) && tf_saved_model::isExported(current->original))
        fail() << "gives the handle itself to the model's caller";
      return true;
    case HandleFlow::Access::Read:
      if (Type wanted = findWrongType(use, tensor))
        fail() << "asks for " << wanted << ", but the value has type "
               << tensor.getValueAttr().getType();
      if (current->readers.empty() || current->readers.back().first != op)
        current->readers.emplace_back(op, tensor);
      return true;
    }
    llvm_unreachable("unknown access");
  }

  static Type findWrongType(OpOperand &use, GlobalTensorOp tensor) {
    Operation *reader = use.getOwner();
    bool readsWhole = isa<TF::ReadVariableOp, TF::_ReadVariablesOp>(reader);
    SmallVector<Value> values;
    if (readsWhole && use.getOperandNumber() < reader->getNumResults())
      values = {reader->getResult(use.getOperandNumber())};
    else if (auto user = dyn_cast<VariableUserOpInterface>(reader))
      values = user.getVariableTypedValues();
    if (!tensor.getValueAttr())
      return {};
    Type actual = tensor.getValueAttr().getType();
    for (Value value : values)
      if (tf_type::getPlainElementType(value.getType()) != tf_type::getPlainElementType(actual) ||
          (readsWhole && failed(verifyCompatibleShape(value.getType(), actual))))
        return value.getType();
    return {};
  }

  void specializeCallees(Operation *op) {
    for (const OpFlow::Call &call : OpFlow(op).calls) {
      std::vector<GlobalTensorOp> binding;
      for (Value argument : call.arguments)
        binding.push_back(tensors.lookup(argument));
      auto callee = flow.getSymbols().lookup<func::FuncOp>(call.callee.getRootReference());
      if (const Specialization *target = request(callee, std::move(binding)))
        current->retargets.push_back({op, call.attribute, target});
    }
  }

  ModuleOp module;
  const HandleFlow &flow;
  Problems &problems;
  Specializer<Specialization> specializer;

  Specialization *current = nullptr;
  DenseMap<Value, GlobalTensorOp> tensors;
  DenseSet<Operation *> reportedChoices;
};

} // namespace

std::deque<Specialization> plan(ModuleOp module, const HandleFlow &flow, Problems &problems) {
  return Planner(module, flow, problems).run();
}

} // namespace mlir::tfx::freeze
