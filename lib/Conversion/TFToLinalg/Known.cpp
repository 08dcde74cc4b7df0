// What is known of types and integers while a pattern runs, and the placeholders for the rest.

#include "PatternShapes.h"
#include "Words.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Dialect/KnownValues.h"

namespace mlir::tfx::lowering {

constexpr StringRef kKind = "kind";
constexpr StringRef kDetail = "detail";

Placeholder::Placeholder(Value value) {
  auto op = value.getDefiningOp<UnrealizedConversionCastOp>();
  if (auto number = op ? op->getAttrOfType<IntegerAttr>(kKind) : nullptr) {
    kind = static_cast<Kind>(number.getInt());
    detail = op->getAttr(kDetail);
    tensor = op.getInputs().empty() ? nullptr : op.getInputs().front();
  }
}

Value Placeholder::create(OpBuilder &builder, Location loc, Kind kind, Type type, Attribute detail,
                          ValueRange tensor) {
  auto op = UnrealizedConversionCastOp::create(builder, loc, type, tensor);
  op->setAttr(kKind, builder.getI64IntegerAttr(kind));
  if (detail)
    op->setAttr(kDetail, detail);
  return op.getResult(0);
}

bool hasPlainElements(Type type) {
  Type element = getElementTypeOrSelf(type);
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(element) ||
         element.isInteger(1) || (element.isInteger() && element.getIntOrFloatBitWidth() >= 8);
}

bool hasStaticShape(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  return !tensor || tensor.hasStaticShape();
}

bool allTypes(Operation *op, bool (*test)(Type)) {
  return llvm::all_of(op->getOperandTypes(), test) && llvm::all_of(op->getResultTypes(), test);
}

bool hasStaticShapes(Operation *op) {
  return op->hasAttr(kOnTrial) ? llvm::all_of(op->getOperandTypes(), hasStaticShape)
                               : allTypes(op, hasStaticShape);
}

Type elementOf(Value value) { return getElementTypeOrSelf(value); }

Sizes shapeOf(OpBuilder &builder, Value tensor) {
  if (isTensor(tensor) && hasStaticShape(tensor.getType()))
    return Sizes(cast<TensorType>(tensor.getType()).getShape());
  drr::reportFault(builder, "needs a tensor of static shape; give the sizes that it computes as "
                            "(Known sizes), and those of $matched as (ResultShape sizes)");
  return {};
}

Size sizeAlong(OpBuilder &builder, Value tensor, size_t axis) {
  if (Sizes shape = shapeOf(builder, tensor); axis < shape.size())
    return shape[axis];
  drr::reportFault(builder, "needs the size of an axis that its tensor does not have");
  return 0;
}

Value fail(OpBuilder &builder, Location loc, const Twine &fault) {
  drr::reportFault(builder, fault.str());
  return drr::index(builder, loc, 0);
}

constexpr int64_t kMaxKnownElements = 1024;

static bool mayBeSizes(OpResult result) {
  TF::Shape shape = TF::Shape::of(result.getType());
  return isa<TF::ShapeRuleOpInterface>(result.getOwner()) && elementOf(result).isInteger() &&
         (!shape.isStatic() || shape.countElements() <= kMaxKnownElements);
}

TF::ValueKnowledge findKnowledge(Value value) {
  return TF::KnownValues({.worksOut = mayBeSizes,
                          .maxSteps = 200,
                          .maxBytes = kMaxKnownElements * sizeof(int64_t)})
      .get(value);
}

bool hasProvenShapes(Operation *op) {
  if (lacksShapeRule(op))
    return true;
  auto operands =
      llvm::map_to_vector(op->getOperands(), [](Value one) { return findKnowledge(one); });
  TF::ShapeQuery query(op, operands);
  return llvm::all_of_zip(query.results, op->getResultTypes(),
                          [](const TF::ValueKnowledge &knowledge, Type type) {
                            return knowledge.shape == TF::Shape::of(type);
                          });
}

std::optional<Integers> findKnown(Value value) {
  TF::Shape integers = findKnowledge(value).getIntegers();
  return integers.isStatic() ? std::optional(Integers(integers)) : std::nullopt;
}

Value known(OpBuilder &builder, Location loc, Value value) {
  ElementsAttr constant =
      TF::getConstantTensor(value) ? nullptr : findKnowledge(value).getConstant();
  return constant ? TF::ConstOp::create(builder, loc, constant) : value;
}

Integers getKnown(OpBuilder &builder, Value value) {
  if (std::optional<Integers> integers = findKnown(value))
    return *integers;
  drr::reportFault(builder, "needs integers that are not known; add the condition IsKnown");
  return {};
}

int64_t getAxis(OpBuilder &builder, Value axis, int64_t rank) {
  Integers found = getKnown(builder, axis);
  if (found.size() == 1 && rank != TF::kOpen && -rank <= found[0] && found[0] < rank)
    return found[0] + (found[0] < 0 ? rank : 0);
  drr::reportFault(builder, "names an axis that its tensor does not have");
  return 0;
}

} // namespace mlir::tfx::lowering
