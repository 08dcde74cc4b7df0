// How what is known of shapes, values and lists combines.

#include "Shaping.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"

#include <numeric>

namespace mlir::TF {

constexpr int64_t kMaxIntegers = 4096;

Shape Shape::of(Type type) {
  auto ranked = dyn_cast_or_null<RankedTensorType>(type);
  return ranked ? Shape(ranked.getShape()) : Shape();
}

Shape Shape::open(int64_t rank) {
  return rank < 0 || rank > kMaxRank ? Shape() : Shape(SmallVector<int64_t>(rank, kOpen));
}

int64_t Shape::countElements() const {
  if (llvm::is_contained(*this, 0))
    return 0;
  return isRanked ? std::accumulate(begin(), end(), int64_t{1}, shapes::times) : kOpen;
}

TensorType Shape::toType(Type element) const {
  return isRanked ? TensorType(RankedTensorType::get(*this, element))
                  : UnrankedTensorType::get(element);
}

bool Shape::narrow(const Shape &other) {
  if (!isRanked)
    *this = other;
  else if (other.isRanked && failed(verifyCompatibleShape(*this, other)))
    return false;
  for (auto [own, theirs] : llvm::zip(*this, other))
    own = own == kOpen ? theirs : own;
  return true;
}

void Shape::widen(const Shape &other) {
  if (rank() != other.rank())
    *this = {};
  for (auto [own, theirs] : llvm::zip(*this, other))
    own = own == theirs ? own : kOpen;
}

bool Shape::implies(const Shape &other) const {
  Shape both = *this;
  return both.narrow(other) && both == *this;
}

ValueKnowledge ValueKnowledge::of(Type type) {
  ValueKnowledge knowledge{Shape::of(type)};
  if (TensorType variable = tf_type::getHandleSubtype(type))
    knowledge.content = std::make_shared<Content>(Content{Shape::of(variable)});
  return knowledge;
}

static bool holdsNumbers(ElementsAttr value) {
  if (!isa<DenseIntOrFPElementsAttr, DenseResourceElementsAttr>(value) ||
      tf_type::isElided(value) || !value.getElementType().isIntOrFloat())
    return false;
  // MLIR and TensorFlow pack the narrower types differently.
  unsigned width = value.getElementType().getIntOrFloatBitWidth();
  bool isWhole = llvm::is_contained({8U, 16U, 32U, 64U}, width);
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  return resource ? isWhole && std::ssize(resource.getData()) == value.size() * (width / 8)
                  : isWhole || width == 1;
}

ValueKnowledge ValueKnowledge::of(ElementsAttr constant) {
  return {Shape::of(constant.getType()), holdsNumbers(constant) ? constant : nullptr};
}

Shape ValueKnowledge::getIntegers() const {
  int64_t count = shape.countElements();
  if (!value || !value.getElementType().isInteger() || count > kMaxIntegers)
    return Shape::open(count);
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  auto dense = resource
                   ? DenseElementsAttr::getFromRawBuffer(value.getShapedType(), resource.getData())
                   : cast<DenseElementsAttr>(value);
  bool isSigned =
      !value.getElementType().isUnsignedInteger() && !value.getElementType().isInteger(1);
  Shape numbers = Shape::scalar();
  for (APInt number : dense.getValues<APInt>()) {
    std::optional<int64_t> own =
        isSigned ? number.trySExtValue() : number.zext(number.getBitWidth() + 1).trySExtValue();
    numbers.push_back(isPartial && number.isMinSignedValue() ? kOpen : own.value_or(kOpen));
  }
  return numbers;
}

void ValueKnowledge::setIntegers(RankedTensorType type, ArrayRef<int64_t> numbers) {
  value = nullptr;
  isPartial = false;
  Type element = type.getElementType();
  if ((!element.isSignlessInteger(32) && !element.isSignlessInteger(64)) ||
      type.getNumElements() != std::ssize(numbers) ||
      (!numbers.empty() && llvm::count(numbers, kOpen) == std::ssize(numbers)))
    return;
  unsigned width = element.getIntOrFloatBitWidth();
  SmallVector<APInt> bits;
  for (int64_t number : numbers) {
    if (number != kOpen && !llvm::isIntN(width, number))
      return;
    bits.push_back(number == kOpen ? APInt::getSignedMinValue(width)
                                   : APInt(width, number, /*isSigned=*/true));
  }
  value = DenseElementsAttr::get(type, bits);
  isPartial = llvm::is_contained(numbers, kOpen);
}

void ValueKnowledge::widen(const ValueKnowledge &other) {
  if (value != other.value || isPartial != other.isPartial) {
    Shape common = getIntegers();
    common.widen(other.getIntegers());
    if (value && other.value && value.getType() == other.value.getType())
      setIntegers(cast<RankedTensorType>(value.getType()), common);
    else
      *this = {shape, nullptr, false, content};
  }
  shape.widen(other.shape);
  if (!content || !other.content) {
    content = nullptr;
  } else if (content != other.content) {
    Content both = *content;
    both.isChosen |= other.content->isChosen || both.declared != other.content->declared;
    both.declared.widen(other.content->declared);
    both.allowsAnyRank &= other.content->allowsAnyRank;
    if (!both.item)
      both.item = other.content->item;
    else if (const auto &item = other.content->item)
      both.item->widen(*item);
    both.length = both.length == other.content->length ? both.length : kOpen;
    both.hasGaps |= other.content->hasGaps;
    content = std::make_shared<Content>(std::move(both));
  }
}

bool ValueKnowledge::operator==(const ValueKnowledge &other) const {
  return shape == other.shape && value == other.value && isPartial == other.isPartial &&
         (content == other.content || (content && other.content && *content == *other.content));
}

} // namespace mlir::TF
