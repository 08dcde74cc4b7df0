// Folders of the ops that tell shapes and count.

#include "Folding.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Dialect/TF.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace mlir::TF::folders {

RankedTensorType findRankedType(Value value) {
  // Inlining leaves a few copies in a row. The bound keeps a long chain linear.
  constexpr int kMaxCopies = 8;
  RankedTensorType best;
  for (int copies = 0; copies < kMaxCopies && !tf_type::isRef(value.getType()); ++copies) {
    ElementsAttr constant = getConstantTensor(value);
    auto type = dyn_cast<RankedTensorType>(constant ? constant.getType() : value.getType());
    if (type && (!best || type.getNumDynamicDims() < best.getNumDynamicDims()))
      best = type;
    if (!isa_and_nonnull<CastOp, IdentityOp>(value.getDefiningOp()))
      break;
    value = value.getDefiningOp()->getOperand(0);
  }
  return best;
}

ElementsAttr makeIntegers(Operation *op, ArrayRef<int64_t> shape, ArrayRef<int64_t> numbers) {
  auto element = dyn_cast<IntegerType>(getElementTypeOrSelf(op->getResult(0)));
  if (!element || !element.isSignless() || llvm::any_of(numbers, [&](int64_t number) {
        return !llvm::isIntN(element.getWidth(), number);
      }))
    return {};
  auto bits = llvm::map_to_vector(numbers, [&](int64_t number) {
    return APInt(element.getWidth(), number, /*isSigned=*/true);
  });
  return DenseElementsAttr::get(RankedTensorType::get(shape, element), bits);
}

static ElementsAttr makeProduct(Operation *op, ArrayRef<int64_t> shape, ArrayRef<int64_t> factors) {
  std::optional<int64_t> product = 1;
  for (int64_t factor : factors)
    product = product ? llvm::checkedMul(*product, factor) : product;
  return product ? makeIntegers(op, shape, *product) : nullptr;
}

ElementsAttr shape(Operation *op, Operands) {
  RankedTensorType type = findRankedType(op->getOperand(0));
  return type && type.hasStaticShape() ? makeIntegers(op, type.getRank(), type.getShape())
                                       : nullptr;
}

ElementsAttr size(Operation *op, Operands) {
  RankedTensorType type = findRankedType(op->getOperand(0));
  return type && type.hasStaticShape() ? makeProduct(op, {}, type.getShape()) : nullptr;
}

ElementsAttr rank(Operation *op, Operands) {
  RankedTensorType type = findRankedType(op->getOperand(0));
  return type ? makeIntegers(op, {}, type.getRank()) : nullptr;
}

ElementsAttr prod(Operation *op, Operands values) {
  std::optional<Integers> factors = getIntegers(values[0]);
  std::optional<Integers> axes = getIntegers(values[1]);
  if (!factors || values[0].getShapedType().getRank() != 1 ||
      (axes != Integers{0} && axes != Integers{-1}))
    return {};
  auto keeps = op->getAttrOfType<BoolAttr>("keep_dims");
  return makeProduct(op, Integers(keeps && keeps.getValue() ? 1 : 0, 1), *factors);
}

ElementsAttr range(Operation *op, Operands values) {
  Integers bounds;
  for (ElementsAttr value : values) {
    std::optional<Integers> number = getIntegers(value);
    if (!number || value.getShapedType().getRank() != 0 || !llvm::isInt<32>(number->front()))
      return {};
    bounds.push_back(number->front());
  }
  int64_t distance = bounds[1] - bounds[0];
  int64_t step = bounds[2];
  if (step == 0 || (distance != 0 && (distance < 0) != (step < 0)))
    return {};
  int64_t count = llvm::divideCeilSigned(distance, step);
  if (!getTypeIfWorthIt(op, values, count))
    return {};
  return makeIntegers(op, count, llvm::map_to_vector(llvm::seq(count), [&](int64_t index) {
                        return bounds[0] + (index * step);
                      }));
}

} // namespace mlir::TF::folders
