#include "Sizes.h"

#include <numbers>

namespace mlir::tfx::drr {

/// The first operand of the op of `value`, if that has one of these names and the second is
/// `number`.
static Value takeApart(Value value, std::initializer_list<StringRef> names, double number) {
  Operation *op = value ? value.getDefiningOp() : nullptr;
  if (!isAnyOf(op, names) || !value.hasOneUse())
    return {};
  if (isNumber(op->getOperand(1), number))
    return op->getOperand(0);
  return !isAnyOf(op, {"RealDiv"}) && isNumber(op->getOperand(0), number) ? op->getOperand(1)
                                                                          : nullptr;
}

bool isPartOfGelu(Value value) {
  Operation *op = value.getDefiningOp();
  Value input = takeApart(op->getOperand(0), {"Mul"}, 1 / std::numbers::sqrt2);
  if (!input)
    input = takeApart(op->getOperand(0), {"RealDiv"}, std::numbers::sqrt2);
  if (!input || !value.hasOneUse() || !dtypeOf(value).isF32())
    return false;
  // 0.5 x erfc(-x / sqrt 2), or 0.5 x (1 + erf(x / sqrt 2)).
  Operation *next = *value.user_begin();
  if (isAnyOf(op, {"Erfc"})) {
    Operation *negation = findProducer(input, "tf.Neg");
    input = negation && input.hasOneUse() ? negation->getOperand(0) : nullptr;
  } else if (next->getNumResults() == 1 && takeApart(next->getResult(0), {"Add", "AddV2"}, 1)) {
    value = next->getResult(0);
  } else {
    return false;
  }
  Operation *product = findOnlyUser(value, "tf.Mul");
  return input && product && product->getOperand(1) == value &&
         takeApart(product->getOperand(0), {"Mul"}, 0.5) == input;
}

} // namespace mlir::tfx::drr
