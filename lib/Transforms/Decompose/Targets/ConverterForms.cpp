// The forms of ops that tf2onnx and Lite's converter read in a way of their own.

#include "Sizes.h"
#include "llvm/ADT/StringExtras.h"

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

bool hasZeroBetweenSteps(Value result) {
  Operation *op = result.getDefiningOp();
  auto limit = [&](StringRef name) -> double {
    Attribute number = findAttribute(op, name);
    if (Value operand = findValue(op, name))
      if (auto constant = dyn_cast_or_null<DenseFPElementsAttr>(TF::getConstantTensor(operand));
          constant && constant.isSplat())
        number = constant.getSplatValue<Attribute>();
    auto real = dyn_cast_or_null<FloatAttr>(number);
    return real ? real.getValueAsDouble() : NAN;
  };
  constexpr double kSteps = 255;
  constexpr double kRounding = 1e-4;
  double place = kSteps * limit("min") / (limit("min") - limit("max"));
  return std::abs(place - std::floor(place) - 0.5) < kRounding && limit("min") != -limit("max");
}

bool takesDiagonal(Value result) {
  StringRef operands = getTextOf(result.getDefiningOp(), "equation").split("->").first;
  return llvm::any_of(llvm::split(operands, ','), [](StringRef labels) {
    return llvm::any_of(labels,
                        [&](char label) { return label != '.' && labels.count(label) > 1; });
  });
}

bool stitchesByConstants(Value result) {
  OperandRange operands = result.getDefiningOp()->getOperands();
  return llvm::all_of(operands.take_front(operands.size() / 2), isConstant);
}

bool leavesOpenRest(Value result) {
  Operation *op = result.getDefiningOp();
  return llvm::is_contained(getIntegersOf(op->getOperand(1)).value_or(SmallVector<int64_t>()),
                            -1) &&
         !hasSizesAt(op->getOperand(0), op->getOperand(2));
}

void finishForOnnx(Operation *module) {
  passWeightsToLoops(module);
  // Without this attribute it multiplies by the condition, and a NaN or an infinity gets through.
  module->walk([](Operation *op) {
    if (isAnyOf(op, {"Select", "SelectV2"}) && isa<FloatType>(dtypeOf(op->getResult(0))))
      op->setAttr("handles_nan", BoolAttr::get(op->getContext(), true));
  });
}

} // namespace mlir::tfx::drr
