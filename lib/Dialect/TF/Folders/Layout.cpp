// Folders of the ops that only move elements. They leave what the kernel would raise an error for.

#include "Folding.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "tfx/Dialect/TF.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace mlir::TF::folders {
namespace {

ArrayRef<int64_t> shapeOf(ElementsAttr value) { return value.getShapedType().getShape(); }

/// Counts a negative axis from the end. Returns whether there is such an axis.
bool normalize(int64_t &axis, int64_t rank) {
  axis += axis < 0 ? rank : 0;
  return axis >= 0 && axis < rank;
}

std::optional<int64_t> getAxis(ElementsAttr value, int64_t rank) {
  std::optional<Integers> axis = getIntegers(value);
  return axis && axis->size() == 1 && normalize(axis->front(), rank) ? std::optional(axis->front())
                                                                     : std::nullopt;
}

std::optional<Integers> getVector(ElementsAttr value) {
  return value && shapeOf(value).size() == 1 ? getIntegers(value) : std::nullopt;
}

std::optional<Integers> findNewShape(Operation *op, Operands values) {
  Integers shape(shapeOf(values[0]));
  int64_t rank = std::ssize(shape);
  if (op->getName().stripDialect() == "ExpandDims") {
    std::optional<int64_t> axis = getAxis(values[1], rank + 1);
    return axis ? shape.insert(shape.begin() + *axis, 1), std::optional(shape) : std::nullopt;
  }
  if (values.size() == 1) {
    auto axes = op->getAttrOfType<ArrayAttr>("squeeze_dims");
    for (Attribute entry : axes ? axes.getValue() : ArrayRef<Attribute>()) {
      int64_t axis = isa<IntegerAttr>(entry) ? mlir::cast<IntegerAttr>(entry).getInt() : rank;
      if (!normalize(axis, rank) || shapeOf(values[0])[axis] != 1)
        return std::nullopt;
      shape[axis] = -1;
    }
    llvm::erase(shape, axes && !axes.empty() ? -1 : 1);
    return shape;
  }
  std::optional<Integers> wanted = getVector(values[1]);
  if (!wanted)
    return std::nullopt;
  std::optional<int64_t> known = 1;
  for (int64_t size : *wanted)
    known = known ? llvm::checkedMul(*known, size == -1 ? 1 : size) : known;
  if (auto *open = llvm::find(*wanted, -1); open != wanted->end() && known > 0)
    *open = values[0].size() / known.value_or(1);
  return wanted;
}

/// Joins `parts`, which have the shape `shape` but for `axis`.
ElementsAttr join(Operation *op, Operands values, Operands parts, ArrayRef<int64_t> shape,
                  int64_t axis) {
  RankedTensorType type = getTypeIfWorthIt(op, values, shape);
  if (!type || type.getElementType().isInteger(1) || type.getNumElements() == 0)
    return {};
  size_t width = tf_type::getElementBytes(type.getElementType());
  int64_t rows = ShapedType::getNumElements(shape.take_front(axis));
  auto dense = llvm::map_to_vector(parts, asDense);
  SmallVector<char, 0> bytes;
  for (int64_t row = 0; row < rows; ++row) {
    for (DenseElementsAttr part : dense) {
      if (part.getElementType() != type.getElementType())
        return {};
      int64_t length = part.size() / rows;
      for (int64_t at = row * length; at < (row + 1) * length; ++at)
        llvm::append_range(bytes, part.getRawData().slice(part.isSplat() ? 0 : at * width, width));
    }
  }
  return DenseElementsAttr::getFromRawBuffer(type, bytes);
}

/// What a slice takes along one axis of its operand.
struct Span {
  int64_t begin;
  int64_t length;
  int64_t step = 1;
};

/// As in Python. An absent bound is the end of the axis.
Span resolveSpan(std::optional<int64_t> begin, std::optional<int64_t> end, int64_t step,
                 int64_t size) {
  int64_t low = step > 0 ? 0 : -1;
  int64_t high = size + low;
  auto clamp = [&](int64_t bound) {
    return std::clamp(bound < 0 ? bound + size : bound, low, high);
  };
  int64_t first = begin ? clamp(*begin) : step > 0 ? low : high;
  int64_t last = end ? clamp(*end) : step > 0 ? high : low;
  return {first, std::max<int64_t>(llvm::divideCeilSigned(last - first, step), 0), step};
}

/// A Shape of which only some sizes are static still gives those. The others are -1.
ElementsAttr getKnownSizes(Value value) {
  Operation *producer = value.getDefiningOp();
  if (!producer || producer->getName().getStringRef() != "tf.Shape")
    return {};
  RankedTensorType type = findRankedType(producer->getOperand(0));
  if (!type)
    return {};
  auto sizes = llvm::map_to_vector(
      type.getShape(), [](int64_t size) { return ShapedType::isDynamic(size) ? -1 : size; });
  return makeIntegers(producer, type.getRank(), sizes);
}

} // namespace

ElementsAttr reshape(Operation *op, Operands values) {
  std::optional<Integers> shape = values[0] ? findNewShape(op, values) : std::nullopt;
  RankedTensorType type =
      shape ? getTypeIfWorthIt(op, values, *shape, isSplat(values[0])) : nullptr;
  if (!type || type.getNumElements() != values[0].size() ||
      type.getElementType() != values[0].getElementType())
    return {};
  // A resource keeps its bytes where they are.
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(values[0]))
    return DenseResourceElementsAttr::get(type, resource.getRawHandle());
  return asDense(values[0]).reshape(type);
}

ElementsAttr transpose(Operation *op, Operands values) {
  std::optional<Integers> order = values[0] ? getVector(values[1]) : std::nullopt;
  if (!order)
    return {};
  ArrayRef<int64_t> from = shapeOf(values[0]);
  if (!std::ranges::is_permutation(*order, llvm::to_vector(llvm::seq<int64_t>(from.size()))))
    return {};
  auto reorder = [&](ArrayRef<int64_t> list) {
    return llvm::map_to_vector(*order, [&](int64_t axis) { return list[axis]; });
  };
  return pickStrided(getTypeIfWorthIt(op, values, reorder(from), isSplat(values[0])), values[0], 0,
                     reorder(getStrides(from)));
}

ElementsAttr fill(Operation *op, Operands values) {
  std::optional<Integers> shape = getVector(values[0]);
  if (!shape || !values[1] || !shapeOf(values[1]).empty())
    return {};
  return pick(getTypeIfWorthIt(op, values, *shape), values[1], [](auto) { return 0; });
}

ElementsAttr slice(Operation *op, Operands values) {
  std::optional<Integers> begin = getVector(values[1]);
  std::optional<Integers> shape = getVector(values[2]);
  if (!values[0] || !begin || !shape || begin->size() != shapeOf(values[0]).size() ||
      shape->size() != begin->size())
    return {};
  Integers strides = getStrides(shapeOf(values[0]));
  int64_t offset = 0;
  for (auto [first, length, size, stride] :
       llvm::zip(*begin, *shape, shapeOf(values[0]), strides)) {
    if (first < 0 || first > size || length > size - first)
      return {};
    length = length == -1 ? size - first : length;
    offset += first * stride;
  }
  return pickStrided(getTypeIfWorthIt(op, values, *shape), values[0], offset, strides);
}

ElementsAttr stridedSlice(Operation *op, Operands values) {
  ElementsAttr source = values[0] ? values[0] : getKnownSizes(op->getOperand(0));
  std::optional<Integers> begins = getVector(values[1]);
  std::optional<Integers> ends = getVector(values[2]);
  std::optional<Integers> steps = getVector(values[3]);
  constexpr size_t kMaskBits = 32;
  if (!source || !begins || !ends || !steps || begins->size() != ends->size() ||
      begins->size() != steps->size() || begins->size() > kMaskBits ||
      getIntegerAttr(op, "ellipsis_mask") != 0)
    return {};

  ArrayRef<int64_t> sizes = shapeOf(source);
  Integers from = getStrides(sizes);
  Integers shape;
  Integers strides;
  int64_t offset = 0;
  size_t axis = 0;
  for (auto [index, begin, end, step] : llvm::enumerate(*begins, *ends, *steps)) {
    auto has = [&](StringRef mask) { return ((getIntegerAttr(op, mask) >> index) & 1) != 0; };
    if (has("new_axis_mask")) {
      shape.push_back(1);
      strides.push_back(0);
      continue;
    }
    if (axis == sizes.size() || step == 0 || !llvm::isInt<kMaskBits>(step))
      return {};
    if (has("shrink_axis_mask")) {
      if (step < 0 || !normalize(begin, sizes[axis]))
        return {};
      offset += begin * from[axis++];
      continue;
    }
    Span span = resolveSpan(has("begin_mask") ? std::nullopt : std::optional(begin),
                            has("end_mask") ? std::nullopt : std::optional(end), step, sizes[axis]);
    shape.push_back(span.length);
    strides.push_back(span.step * from[axis]);
    offset += span.begin * from[axis++];
  }
  llvm::append_range(shape, sizes.drop_front(axis));
  llvm::append_range(strides, ArrayRef(from).drop_front(axis));
  ElementsAttr result = pickStrided(getTypeIfWorthIt(op, values, shape), source, offset, strides);
  bool isKnown = values[0] || !llvm::is_contained(getIntegers(result).value_or(Integers{-1}), -1);
  return isKnown ? result : nullptr;
}

ElementsAttr gatherV2(Operation *op, Operands values) {
  std::optional<Integers> rows = getIntegers(values[1]);
  if (!values[0] || !rows || getIntegerAttr(op, "batch_dims") != 0 ||
      getAxis(values[2], std::ssize(shapeOf(values[0]))) != 0 || !shapeOf(values[2]).empty())
    return {};
  ArrayRef<int64_t> sizes = shapeOf(values[0]);
  if (llvm::any_of(*rows, [&](int64_t row) { return row < 0 || row >= sizes[0]; }))
    return {};
  Integers shape(shapeOf(values[1]));
  llvm::append_range(shape, sizes.drop_front());
  int64_t rowLength = ShapedType::getNumElements(sizes.drop_front());
  int64_t next = 0;
  return pick(getTypeIfWorthIt(op, values, shape), values[0], [&](auto) {
    int64_t at = next++;
    return ((*rows)[at / rowLength] * rowLength) + (at % rowLength);
  });
}

ElementsAttr pack(Operation *op, Operands values) {
  if (values.empty() || !areConstant(values) || !llvm::all_equal(llvm::map_range(values, shapeOf)))
    return {};
  Integers shape(shapeOf(values[0]));
  int64_t axis = getIntegerAttr(op, "axis");
  if (!normalize(axis, std::ssize(shape) + 1))
    return {};
  shape.insert(shape.begin() + axis, std::ssize(values));
  return join(op, values, values, shape, axis);
}

ElementsAttr concatV2(Operation *op, Operands values) {
  if (values.size() < 2 || !areConstant(values))
    return {};
  Integers shape(shapeOf(values[0]));
  std::optional<int64_t> axis = getAxis(values.back(), std::ssize(shape));
  if (!axis)
    return {};
  int64_t total = 0;
  for (ElementsAttr part : values.drop_back()) {
    if (shapeOf(part).size() != shape.size())
      return {};
    total += shape[*axis] = shapeOf(part)[*axis];
    if (shapeOf(part) != ArrayRef(shape))
      return {};
  }
  shape[*axis] = total;
  return join(op, values, values.drop_back(), shape, *axis);
}

} // namespace mlir::TF::folders
