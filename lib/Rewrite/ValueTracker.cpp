#include "ValueTracker.h"

#include "tfx/Analysis/HandleFlow.h"
#include "tfx/Dialect/TFArrayOps.h"

namespace mlir::tfx {

using tf_type::getPlainElementType;

/// Follows `source` from `value` until `describe` answers, and remembers that for the whole way.
template <typename Answer>
static Answer followCopies(DenseMap<Value, Answer> &known, Value value,
                           function_ref<std::optional<Answer>(Value)> describe,
                           function_ref<Value(Value)> source = getForwardedSource) {
  SmallVector<Value> way;
  std::optional<Answer> answer;
  for (; value; value = source(value)) {
    if (auto entry = known.find(value); entry != known.end()) {
      answer = entry->second;
      break;
    }
    way.push_back(value);
    if (answer = describe(value); answer)
      break;
  }
  for (Value copy : way)
    known[copy] = answer.value_or(Answer());
  return answer.value_or(Answer());
}

SmallVector<Value> getVariableTypedValues(Operation *op) {
  auto user = dyn_cast<VariableUserOpInterface>(op);
  return user ? user.getVariableTypedValues() : SmallVector<Value>();
}

TensorType ValueTracker::findSubtype(Value handle) {
  return followCopies<TensorType>(subtypes, handle, [](Value copy) {
    TensorType subtype = tf_type::getHandleSubtype(copy.getType());
    return subtype ? std::optional(subtype) : std::nullopt;
  });
}

TensorType ValueTracker::findVariableType(Value handle, Operation *user) {
  if (TensorType subtype = findSubtype(handle))
    return subtype;
  SmallVector<Value> typed = getVariableTypedValues(user);
  return typed.empty() ? nullptr : UnrankedTensorType::get(getPlainElementType(typed[0].getType()));
}

TensorType ValueTracker::findVariableType(Value handle) {
  return followCopies<TensorType>(typesFromUsers, handle, [&](Value copy) {
    for (Operation *user : copy.getUsers())
      if (TensorType type = findVariableType(copy, user))
        return std::optional(type);
    return std::optional<TensorType>();
  });
}

/// What `value` copies, also through a cast that keeps every value; or null.
static Value getIntegerSource(Value value) {
  Value source = getForwardedSource(value);
  if (!source || tf_type::isRef(source.getType()))
    return {};
  Type from = getPlainElementType(source.getType());
  Type to = getPlainElementType(value.getType());
  return from == to || (from.isSignlessInteger(32) && to.isSignlessInteger(64)) ? source : nullptr;
}

ValueTracker::ValueTracker() : integers({.findSource = getIntegerSource}) {}

DenseIntElementsAttr ValueTracker::findIntegers(Value value) {
  return dyn_cast_or_null<DenseIntElementsAttr>(integers.findConstant(value));
}

bool ValueTracker::areDistinct(Value indices) {
  auto type = cast<TensorType>(indices.getType());
  if (type.hasStaticShape() && type.getNumElements() <= 1)
    return true;
  auto isUnique = [](Value copy) {
    auto unique = copy.getDefiningOp<TF::UniqueOp>();
    return unique ? std::optional(copy == unique.getY()) : std::nullopt;
  };
  DenseIntElementsAttr constant = findIntegers(indices);
  if (!constant)
    return followCopies<bool>(comesFromUnique, indices, isUnique, getIntegerSource);
  auto [entry, isNew] = distinctConstants.try_emplace(constant);
  DenseSet<APInt> seen;
  if (isNew)
    entry->second = llvm::all_of(constant, [&](const APInt &i) { return seen.insert(i).second; });
  return entry->second;
}

void ValueTracker::forget(Value value) {
  subtypes.erase(value);
  typesFromUsers.erase(value);
  integers.forget(value);
  comesFromUnique.erase(value);
}

} // namespace mlir::tfx
