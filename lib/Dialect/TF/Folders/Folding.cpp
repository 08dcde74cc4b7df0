#include "Folding.h"

#include "Dialect/TF/Rules.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"

#include <numeric>

namespace mlir::TF {

static bool holdsNumbers(ElementsAttr value) {
  if (!isa_and_nonnull<DenseIntOrFPElementsAttr, DenseResourceElementsAttr>(value) ||
      tf_type::isElided(value) || !value.getElementType().isIntOrFloat())
    return false;
  // MLIR and TensorFlow pack the narrower types differently.
  unsigned width = value.getElementType().getIntOrFloatBitWidth();
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  return resource ? width % 8 == 0 && std::ssize(resource.getData()) == value.size() * (width / 8)
                  : width % 8 == 0 || width == 1;
}

OpFoldResult runFolder(Folder *folder, Operation *op, ArrayRef<Attribute> operands) {
  // An island's operands also say when it runs, in which frame, and whether it is dead.
  auto island = op->getParentOfType<tf_executor::IslandOp>();
  for (Value operand : op->getOperands())
    if (tf_type::isRef(operand.getType()) ||
        (island && !island.getBody().isAncestor(operand.getParentRegion())))
      return {};
  auto tensors = llvm::map_to_vector(operands, [](Attribute folded) {
    ElementsAttr value = getFoldedTensor(folded);
    return holdsNumbers(value) ? value : nullptr;
  });
  ElementsAttr value = folder(op, tensors);
  if (!value || !tf_type::areCastCompatible(value.getType(), op->getResult(0).getType()))
    return {};
  return placeLike(op, value);
}

namespace folders {

/// Results up to these sizes are always folded. Vectors are biases, scales and shapes.
constexpr uint64_t kSmallBytes = 4 << 10;
constexpr uint64_t kSmallVectorBytes = 64 << 10;
constexpr uint64_t kMaxGrowth = 2;

DenseElementsAttr asDense(ElementsAttr value) {
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    return DenseElementsAttr::getFromRawBuffer(value.getShapedType(), resource.getData());
  return cast<DenseElementsAttr>(value);
}

std::optional<Integers> getIntegers(ElementsAttr value) {
  if (!value || !value.getElementType().isSignlessInteger() ||
      std::cmp_greater(value.size(), kSmallBytes))
    return std::nullopt;
  return llvm::map_to_vector(asDense(value).getValues<APInt>(),
                             [](const APInt &number) { return number.getSExtValue(); });
}

int64_t getIntegerAttr(Operation *op, StringRef name) {
  auto attr = op->getAttrOfType<IntegerAttr>(name);
  return attr ? attr.getValue().getSExtValue() : 0;
}

RankedTensorType getTypeIfWorthIt(Operation *op, Operands operands, ArrayRef<int64_t> shape,
                                  bool willBeSplat) {
  Type element = getElementTypeOrSelf(op->getResult(0));
  if (!element.isIntOrFloat() || llvm::any_of(shape, [](int64_t size) { return size < 0; }))
    return {};
  uint64_t count = 1;
  uint64_t extent = 1;
  for (uint64_t size : shape) {
    count = llvm::SaturatingMultiply(count, size);
    extent = llvm::SaturatingMultiply(extent, std::max<uint64_t>(size, 1));
  }
  // A weight that other ops use too would be held twice. One repeated value takes no room, so it
  // pays only for a result that is one too.
  uint64_t freed = 0;
  for (auto [operand, value] : llvm::zip(op->getOperands(), operands))
    if (value && (isSplat(value) ? willBeSplat : operand.hasOneUse()))
      freed += value.size() * tf_type::getElementBytes(value.getElementType());
  uint64_t bytes = llvm::SaturatingMultiply(count, tf_type::getElementBytes(element));
  uint64_t limit = std::max(shape.size() > 1 ? kSmallBytes : kSmallVectorBytes, kMaxGrowth * freed);
  bool exists = extent <= std::numeric_limits<int64_t>::max();
  return exists && bytes <= limit ? RankedTensorType::get(shape, element) : nullptr;
}

ElementsAttr pick(RankedTensorType type, ElementsAttr source,
                  function_ref<int64_t(ArrayRef<int64_t>)> locate) {
  if (!type || type.getElementType() != source.getElementType())
    return {};
  if (isSplat(source) && type.getNumElements() != 0)
    return asDense(source).resizeSplat(type);
  bool isBool = type.getElementType().isInteger(1);
  SmallVector<char, 0> unpacked;
  if (isBool)
    llvm::append_range(unpacked, asDense(source).getValues<bool>());
  auto resource = dyn_cast<DenseResourceElementsAttr>(source);
  ArrayRef<char> from = resource ? resource.getData() : asDense(source).getRawData();
  const char *data = isBool ? unpacked.data() : from.data();

  size_t width = tf_type::getElementBytes(type.getElementType());
  SmallVector<char, 0> bytes(type.getNumElements() * width);
  Integers position(type.getRank());
  for (char *next = bytes.begin(); next != bytes.end(); next += width) {
    std::memcpy(next, data + (locate(position) * width), width);
    for (int64_t axis = type.getRank() - 1; axis >= 0; --axis) {
      if (++position[axis] < type.getDimSize(axis))
        break;
      position[axis] = 0;
    }
  }
  if (isBool)
    return DenseElementsAttr::get(type, ArrayRef(SmallVector<bool>(bytes.begin(), bytes.end())));
  return DenseElementsAttr::getFromRawBuffer(type, bytes);
}

ElementsAttr pickStrided(RankedTensorType type, ElementsAttr source, int64_t offset,
                         ArrayRef<int64_t> strides) {
  return pick(type, source, [&](ArrayRef<int64_t> position) {
    return std::inner_product(position.begin(), position.end(), strides.begin(), offset);
  });
}

Integers getStrides(ArrayRef<int64_t> shape) {
  Integers strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

} // namespace folders
} // namespace mlir::TF
