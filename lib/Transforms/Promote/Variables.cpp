#include "Variables.h"

#include "mlir/IR/TypeUtilities.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/Queries.h"
#include "tfx/Dialect/TFShapes.h"
#include "tfx/Dialect/Traits.h"

namespace mlir::tfx::promote {

constexpr unsigned kFirstMade = HandleFlow::kElsewhere + 1;

StringAttr getVariableName(TF::VarHandleOp op) {
  StringRef name = op.getSharedName().value_or("");
  StringRef container = op.getContainer().value_or("");
  if (name == TF::kAnonymous)
    return {};
  return StringAttr::get(op.getContext(), container + (container.empty() ? "" : ":") + name);
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

bool VariableUse::add(const VariableUse &other) {
  bool grew = other.isWritten && !std::exchange(isWritten, true);
  grew |= declared.set_union(other.declared);
  return assigned.set_union(other.assigned) || grew;
}

void VariableUse::addSubtypeOf(Value handle) {
  if (TensorType subtype = tf_type::getHandleSubtype(handle.getType()))
    declared.insert(subtype);
}

/// The most exact type that covers both, or with `narrow` all that two compatible types say.
static TensorType combine(TensorType lhs, TensorType rhs, bool narrow) {
  Type element = lhs.getElementType() == rhs.getElementType() ? lhs.getElementType()
                                                              : tf_type::getPlainElementType(lhs);
  auto shape = TF::Shape::of(lhs);
  if (narrow)
    shape.narrow(TF::Shape::of(rhs));
  else
    shape.widen(TF::Shape::of(rhs));
  return shape.toType(element);
}

TensorType VariableUse::findType(function_ref<InFlightDiagnostic()> describe) const {
  auto all = llvm::to_vector(llvm::concat<const Type>(declared, assigned));
  if (all.empty())
    return describe() << "has no subtype, and no read or assignment tells its type", TensorType();
  auto exact = cast<TensorType>(all.front());
  TensorType loose = exact;
  bool keepsShape = !declared.empty();
  for (auto [index, type] : llvm::enumerate(all)) {
    if (tf_type::getPlainElementType(type) != tf_type::getPlainElementType(loose))
      return describe() << "is used both as " << all.front() << " and as " << type, TensorType();
    loose = combine(loose, cast<TensorType>(type), /*narrow=*/false);
    keepsShape &= succeeded(verifyCompatibleShape(exact, type));
    // An assigned value says nothing about the shape that the variable had before.
    if (keepsShape && index < declared.size())
      exact = combine(exact, cast<TensorType>(type), /*narrow=*/true);
  }
  return keepsShape ? exact : loose;
}

//===----------------------------------------------------------------------===//
// Uses
//===----------------------------------------------------------------------===//

static bool isUninitialized(TF::VarHandleOp op) {
  auto initialized = op->getAttrOfType<BoolAttr>("_is_initialized");
  return initialized && !initialized.getValue();
}

Variables::Variables(ModuleOp module) {
  SmallVector<std::pair<Value, unsigned>> made;
  DenseMap<StringAttr, unsigned> named;
  module.walk([&](Operation *op) {
    auto variable = dyn_cast<TF::VarHandleOp>(op);
    if (variable ? isUninitialized(variable)
                 : !TF::hasTrait(op, TF::trait::MakesLocalVariable) || op->getNumResults() != 1)
      return;
    unsigned origin = kFirstMade + creators.size();
    if (StringAttr name = variable ? getVariableName(variable) : nullptr)
      origin = named.try_emplace(name, origin).first->second;
    if (origin == kFirstMade + creators.size())
      creators.push_back(op);
    made.emplace_back(op->getResult(0), origin);
  });
  flow = std::make_unique<HandleFlow>(module, made);
  findResourceUsers(module);
  summarize(module);
}

Operation *Variables::getCreator(unsigned origin) const {
  return origin >= kFirstMade ? creators[origin - kFirstMade] : nullptr;
}

StringAttr Variables::getName(unsigned origin) const {
  auto variable = dyn_cast<TF::VarHandleOp>(getCreator(origin));
  return variable ? getVariableName(variable) : nullptr;
}

void Variables::findResourceUsers(ModuleOp module) {
  SmallVector<Operation *> worklist;
  auto addValues = [&](Operation *owner, ValueRange values) {
    for (Value value : values) {
      if (!isHandle(value) && !tf_type::isRef(value.getType()))
        continue;
      auto variable = dyn_cast<TF::VarHandleOp>(owner);
      if (variable && isUninitialized(variable) &&
          llvm::all_of(value.getUsers(), llvm::IsaPred<VariableAccessOpInterface>))
        continue;
      worklist.push_back(owner);
      llvm::append_range(worklist, value.getUsers());
    }
  };
  module.walk([&](Block *block) {
    addValues(block->getParentOp(), block->getArguments());
    for (Operation &op : *block) {
      addValues(&op, op.getResults());
      forEachSymbolRef(&op, [&](SymbolRefAttr name) {
        referrers[name.getRootReference()].push_back(&op);
        ++referenceCounts[&op];
      });
    }
  });
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    if (op == module || !resourceUsers.insert(op).second)
      continue;
    if (auto function = dyn_cast<func::FuncOp>(op))
      worklist.append(referrers.lookup(function.getSymNameAttr()));
    else
      worklist.push_back(op->getParentOp());
  }
}

SmallVector<Operation *> Variables::getOtherReferrers() const {
  SmallVector<Operation *> others;
  for (auto [op, count] : referenceCounts)
    if (!usesResources(op) || count != OpFlow(op).calls.size())
      others.push_back(op);
  return others;
}

void Variables::addAccesses(Operation *op, VariableUses &found) const {
  auto user = dyn_cast<VariableAccessOpInterface>(op);
  for (auto &access : user ? user.getVariableAccesses() : VariableAccesses()) {
    for (unsigned origin : flow->getOrigins(access.handle)) {
      if (origin == HandleFlow::kElsewhere)
        continue;
      VariableUse &use = found[origin];
      use.addSubtypeOf(access.handle);
      use.isWritten |= access.writes();
      if (access.kind == VariableAccess::Read)
        use.declared.insert(access.value.getType());
      else if (access.kind == VariableAccess::Assign)
        use.assigned.insert(access.value.getType());
    }
  }
}

SmallVector<unsigned, 1> Variables::toCaller(const OpFlow::Call &call, unsigned origin) const {
  if (getCreator(origin))
    return SmallVector<unsigned, 1>(isLocal(origin) ? 0 : 1, origin);
  if (origin >= call.arguments.size())
    return {};
  return llvm::filter_to_vector<1>(flow->getOrigins(call.arguments[origin]),
                                   [](unsigned outer) { return outer != HandleFlow::kElsewhere; });
}

void Variables::addUses(const OpFlow::Call &call, VariableUses &found) const {
  if (func::FuncOp callee = flow->getCallee(call))
    for (const auto &[origin, use] : getUses(callee))
      for (unsigned outer : toCaller(call, origin))
        found[outer].add(use);
}

void Variables::addUses(Region &region, VariableUses &found) const {
  region.walk([&](Operation *op) {
    if (!usesResources(op))
      return;
    addAccesses(op, found);
    for (const OpFlow::Call &call : OpFlow(op).calls)
      addUses(call, found);
  });
}

void Variables::summarize(ModuleOp module) {
  DenseMap<Operation *, SmallVector<std::pair<Operation *, OpFlow::Call>, 1>> callers;
  SmallVector<std::pair<Operation *, unsigned>> changed;
  for (auto function : module.getOps<func::FuncOp>()) {
    VariableUses &own = uses[function];
    function.getBody().walk([&](Operation *op) {
      if (!usesResources(op))
        return;
      addAccesses(op, own);
      for (const OpFlow::Call &call : OpFlow(op).calls)
        callers[flow->getCallee(call)].emplace_back(function, call);
    });
    for (unsigned origin : llvm::make_first_range(own))
      changed.emplace_back(function, origin);
  }
  while (!changed.empty()) {
    auto [callee, origin] = changed.pop_back_val();
    for (auto &[caller, call] : callers[callee])
      for (unsigned outer : toCaller(call, origin))
        if (bool isNew = !uses[caller].contains(outer);
            uses[caller][outer].add(VariableUse(uses[callee][origin])) || isNew)
          changed.emplace_back(caller, outer);
  }
}

} // namespace mlir::tfx::promote
