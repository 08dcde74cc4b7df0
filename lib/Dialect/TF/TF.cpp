#include "tfx/Dialect/TF.h"

#include "Dialect/OpModel.h"
#include "mlir/Dialect/Traits.h"
#include "tfx/Dialect/TFExecutor.h"

#include "tfx/Dialect/TFBase.dialect.cpp.inc"
#define GET_OP_CLASSES
#include "tfx/Dialect/TFOps.op.cpp.inc"

namespace mlir::TF {

void TFDialect::initialize() {
  allowUnknownOperations();
  tfx::addOps<tfx::KeepingOpModel,
#define GET_OP_LIST
#include "tfx/Dialect/TFOps.op.cpp.inc"
              >(this);
  addGeneratedOps();
  addFunctionUserOps();
}

/// The type whose shape is the broadcast of both shapes; unranked if there is none.
static TensorType broadcast(TensorType lhs, TensorType rhs) {
  if (lhs == rhs || !lhs.hasRank() || (rhs.hasRank() && rhs.getRank() == 0))
    return lhs;
  if (!rhs.hasRank() || lhs.getRank() == 0)
    return rhs;
  SmallVector<int64_t> shape;
  if (OpTrait::util::getBroadcastedShape(lhs.getShape(), rhs.getShape(), shape))
    return lhs.clone(shape);
  return UnrankedTensorType::get(lhs.getElementType());
}

Type inferResultType(ValueRange operands, ResultShape shape, int elementOperand) {
  auto type = cast<TensorType>(operands[0].getType());
  Type element = elementOperand == BoolResult
                     ? IntegerType::get(type.getContext(), 1)
                     : cast<TensorType>(operands[elementOperand].getType()).getElementType();
  if (auto ref = dyn_cast<tf_type::RefType>(element))
    element = ref.getValueType();
  if (shape == ResultShape::Unranked)
    return UnrankedTensorType::get(element);
  if (shape == ResultShape::Broadcast)
    for (Value operand : operands.drop_front())
      type = broadcast(type, cast<TensorType>(operand.getType()));
  return type.getElementType() == element ? type : type.cloneWith(std::nullopt, element);
}

void addRefReads(Operation *op, SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &operand : op->getOpOperands())
    if (tf_type::isRef(operand.get().getType()))
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
}

void NoOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (isa_and_nonnull<tf_executor::IslandOp>((*this)->getParentOp()))
    effects.emplace_back(MemoryEffects::Write::get());
}

void exposeSymbolProperties(Operation *root) {
  root->walk([](Operation *op) {
    if (op->isRegistered() || !isa_and_nonnull<TFDialect>(op->getDialect()))
      return;
    auto properties = dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
    if (!properties)
      return;
    NamedAttrList rest;
    for (NamedAttribute entry : properties) {
      auto isSymbol = [](SymbolRefAttr) { return WalkResult::interrupt(); };
      if (entry.getValue().walk(isSymbol).wasInterrupted() &&
          !op->getDiscardableAttr(entry.getName()))
        op->setDiscardableAttr(entry.getName(), entry.getValue());
      else
        rest.push_back(entry);
    }
    if (rest.getAttrs().size() != properties.size())
      *op->getPropertiesStorage().as<Attribute *>() =
          rest.empty() ? nullptr : rest.getDictionary(op->getContext());
  });
}

} // namespace mlir::TF
