#include "mlir/Dialect/Traits.h"
#include "tfx/Dialect/TFTraits.h"

namespace mlir::TF {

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

} // namespace mlir::TF
