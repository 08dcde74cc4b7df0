// Runs folders, for MLIR's passes and for shape inference.

#include "Folding.h"

#include "Dialect/TF/Rules.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"

namespace mlir::TF {

/// Results up to these sizes are always folded. Vectors are biases, scales and shapes.
constexpr uint64_t kSmallBytes = 4 << 10;
constexpr uint64_t kSmallVectorBytes = 64 << 10;
constexpr uint64_t kMaxGrowth = 2;

static bool canBePartial(Type element) {
  return element.isSignlessInteger(32) || element.isSignlessInteger(64);
}

ElementsAttr Folding::elements(size_t operand) {
  const TensorFacts &facts = query.operand(operand);
  if (facts.getConstant())
    return facts.value;
  Type element = getElementTypeOrSelf(query.op->getOperand(operand));
  if (!canBePartial(element) || !canBePartial(type.getElementType()) ||
      type.getNumElements() > kMaxRank || !facts.shape.isStatic() || !facts.getIntegers().isRanked)
    return {};
  isPartial = true;
  return facts.value
             ? facts.value
             : DenseElementsAttr::get(facts.shape.toType(element),
                                      APInt::getSignedMinValue(element.getIntOrFloatBitWidth()));
}

bool Folding::isWorthIt(bool isSplat) const {
  uint64_t bytes = llvm::SaturatingMultiply<uint64_t>(
      type.getNumElements(), tf_type::getElementBytes(type.getElementType()));
  if (maxBytes)
    return bytes <= *maxBytes;
  // A weight that other ops use too would be held twice. One repeated value takes no room, so it
  // pays only for a result that is one too.
  uint64_t freed = 0;
  for (auto [operand, facts] : llvm::zip(query.op->getOperands(), query.operands))
    if (facts.value && (folders::isSplat(facts.value) ? isSplat : operand.hasOneUse()))
      freed += facts.value.size() * folders::widthOf(facts.value);
  return bytes <=
         std::max(type.getRank() > 1 ? kSmallBytes : kSmallVectorBytes, kMaxGrowth * freed);
}

ElementsAttr Folding::fromIntegers(ArrayRef<int64_t> numbers) {
  TensorFacts facts;
  facts.setIntegers(type, numbers);
  isPartial = facts.isPartial;
  return facts.value;
}

ElementsAttr Folding::fromBytes(bool isSplat, function_ref<bool(MutableArrayRef<char>)> fill) {
  if (!isWorthIt(isSplat))
    return {};
  Type element = type.getElementType();
  size_t count = isSplat ? std::min<int64_t>(type.getNumElements(), 1) : type.getNumElements();
  AsmResourceBlob blob =
      HeapAsmResourceBlob::allocate(count * tf_type::getElementBytes(element), alignof(uint64_t));
  if (count != 0 && !fill(blob.getMutableData()))
    return {};
  if (element.isInteger(1))
    return DenseElementsAttr::get(type, ArrayRef(SmallVector<bool>(blob.getData())));
  // MLIR would hash a dense attribute, copy it, and never free it.
  for (const TensorFacts &operand : query.operands)
    if (auto source = dyn_cast_or_null<DenseResourceElementsAttr>(operand.value);
        source && blob.getData().size() > kSmallVectorBytes)
      return DenseResourceElementsAttr::get(type, (source.getRawHandle().getKey() + "_").str(),
                                            std::move(blob));
  return DenseElementsAttr::getFromRawBuffer(type, blob.getData());
}

static void foldResults(ShapeQuery &query, std::optional<uint64_t> maxBytes) {
  auto declared = dyn_cast<FolderOpInterface>(query.op);
  for (auto [index, facts] : llvm::enumerate(query.results)) {
    Type element = getElementTypeOrSelf(query.op->getResult(index));
    if (!declared || facts.value || !facts.shape.isStatic() || !element.isIntOrFloat())
      continue;
    Folding folding{query, static_cast<unsigned>(index),
                    RankedTensorType::get(facts.shape, element), maxBytes};
    ElementsAttr value = declared.getFolder()(folding);
    if (!value || value.getType() != folding.type)
      continue;
    facts.value = value;
    facts.isPartial = folding.isPartial;
    if (facts.isPartial)
      facts.setIntegers(folding.type, facts.getIntegers());
  }
}

void ShapeQuery::fold(uint64_t maxBytes) { foldResults(*this, maxBytes); }

/// The type of an op's result may be a stale claim of a file, so this follows only constants and
/// inputs, through a few copies. Shape inference proves more.
static TensorFacts prove(Value value, int maxDepth) {
  if (ElementsAttr constant = getConstantTensor(value))
    return TensorFacts::of(constant);
  if (tf_type::isRef(value.getType()))
    return {};
  Operation *op = value.getDefiningOp();
  if (!op) {
    auto function = dyn_cast_or_null<FunctionOpInterface>(value.getParentBlock()->getParentOp());
    bool isInput = function && function.isPublic() && value.getParentBlock()->isEntryBlock();
    return isInput ? TensorFacts::of(value.getType()) : TensorFacts();
  }
  if (maxDepth == 0 || (!isa<CastOp, IdentityOp>(op) && op->getName().getStringRef() != "tf.Shape"))
    return {};
  TensorFacts operand = {prove(op->getOperand(0), maxDepth - 1).shape};
  ShapeQuery query(op, operand);
  if (!isa<CastOp>(op))
    query.fold(kSmallBytes);
  return query.results[0];
}

LogicalResult foldOp(Operation *op, ArrayRef<Attribute> operands,
                     SmallVectorImpl<OpFoldResult> &results) {
  constexpr int kMaxCopies = 8;
  // An island's operands also say when it runs, in which frame, and whether it is dead.
  auto island = op->getParentOfType<tf_executor::IslandOp>();
  SmallVector<TensorFacts, 4> facts;
  for (auto [operand, folded] : llvm::zip(op->getOperands(), operands)) {
    ElementsAttr constant = getFoldedTensor(folded);
    if ((!constant && !canBePartial(getElementTypeOrSelf(op->getResult(0)))) ||
        tf_type::isRef(operand.getType()) ||
        (island && !island.getBody().isAncestor(operand.getParentRegion())))
      return failure();
    facts.push_back(constant ? TensorFacts::of(constant) : prove(operand, kMaxCopies));
  }
  ShapeQuery query(op, facts);
  foldResults(query, std::nullopt);
  for (auto [result, type] : llvm::zip(query.results, op->getResultTypes()))
    if (!result.getConstant() || !tf_type::areCastCompatible(result.value.getType(), type))
      return failure();
  for (const TensorFacts &result : query.results)
    results.push_back(placeLike(op, result.value));
  return success(!results.empty());
}

} // namespace mlir::TF
