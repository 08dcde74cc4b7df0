// The words that make the ops of the tensor dialect.

#include "Dialect/TF/Shapes/Shaping.h"
#include "Words.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::tfx::lowering {

Value empty(OpBuilder &builder, Location loc, ArrayRef<Size> sizes, Type element) {
  return tensor::EmptyOp::create(builder, loc, toIndices(builder, sizes), element);
}

Value blank(OpBuilder &builder, Location loc, Value like) {
  return empty(builder, loc, shapeOf(builder, like), elementOf(like));
}

Value sums(OpBuilder &builder, Location loc, Value like) {
  Value zero = convert(builder, loc, number(builder, loc, "0"), elementOf(like));
  return compute(builder, loc, shapeOf(builder, like), widen(builder, loc, zero));
}

//===----------------------------------------------------------------------===//
// Other shapes
//===----------------------------------------------------------------------===//

Value reshape(OpBuilder &builder, Location loc, Value tensor, ArrayRef<Size> sizes) {
  Sizes from = shapeOf(builder, tensor);
  Size count = countElements(from);
  if (ArrayRef(from) == sizes)
    return tensor;
  if (count != countElements(sizes))
    return fail(builder, loc, "gives a tensor a shape with another number of elements");
  if (count == 0 || tensor.getDefiningOp<tensor::EmptyOp>())
    return empty(builder, loc, sizes, elementOf(tensor));
  auto type = toTensorType(sizes, elementOf(tensor));
  auto groups = getReassociationIndicesForReshape(cast<ShapedType>(tensor.getType()), type);
  if (!groups)
    return reshape(builder, loc, reshape(builder, loc, tensor, count), sizes);
  if (from.size() > sizes.size())
    return tensor::CollapseShapeOp::create(builder, loc, type, tensor, *groups);
  return tensor::ExpandShapeOp::create(builder, loc, type, tensor, *groups);
}

Value view(OpBuilder &builder, Location loc, Value tensor, Value sizes) {
  tensor = known(builder, loc, tensor);
  auto shape = llvm::to_vector_of<Size>(getKnown(builder, sizes));
  if (auto *rest = llvm::find(shape, -1); rest != shape.end()) {
    *rest = 1;
    *rest = countElements(shapeOf(builder, tensor)) / max(countElements(shape), Size(1));
  }
  return reshape(builder, loc, tensor, shape);
}

Value grouped(OpBuilder &builder, Location loc, ArrayRef<Value> parts) {
  Value tensor = known(builder, loc, parts[0]);
  Sizes shape = shapeOf(builder, tensor);
  Sizes sizes;
  int64_t begin = 0;
  for (Value cut : parts.drop_front()) {
    int64_t end = std::max(begin, getAxis(builder, cut, std::ssize(shape) + 1));
    sizes.push_back(countElements(ArrayRef(shape).slice(begin, end - begin)));
    begin = end;
  }
  sizes.push_back(countElements(ArrayRef(shape).drop_front(begin)));
  return reshape(builder, loc, tensor, sizes);
}

//===----------------------------------------------------------------------===//
// Parts
//===----------------------------------------------------------------------===//

Box::Box(OpBuilder &builder, ArrayRef<Size> shape)
    : offsets(shape.size(), builder.getIndexAttr(0)), sizes(shape), strides(shape.size(), 1) {}

Value Box::extract(OpBuilder &builder, Location loc, Value tensor) const {
  if (sizes == shapeOf(builder, tensor))
    return tensor;
  if (llvm::is_contained(sizes, 0))
    return empty(builder, loc, sizes, elementOf(tensor));
  if (llvm::any_of(strides, [](int64_t stride) { return stride != 1; })) {
    // IREE cannot gather from a slice with strides.
    Box covering = *this;
    SmallVector<AffineExpr> places;
    for (auto [axis, size, stride] : llvm::enumerate(covering.sizes, covering.strides)) {
      places.push_back(builder.getAffineDimExpr(axis) * stride);
      size = ((size - 1) * std::exchange(stride, 1)) + 1;
    }
    return compute(builder, loc, sizes,
                   at(builder, loc, covering.extract(builder, loc, tensor), places));
  }
  return tensor::ExtractSliceOp::create(builder, loc, tensor, offsets, toIndices(builder, sizes),
                                        getAsIndexOpFoldResult(builder.getContext(), strides));
}

Value Box::insert(OpBuilder &builder, Location loc, Value tensor, Value part) const {
  if (llvm::is_contained(sizes, 0))
    return tensor;
  part = reshape(builder, loc, part, sizes);
  if (sizes == shapeOf(builder, tensor))
    return part;
  return tensor::InsertSliceOp::create(builder, loc, part, tensor, offsets,
                                       toIndices(builder, sizes),
                                       getAsIndexOpFoldResult(builder.getContext(), strides));
}

static OpFoldResult toOffset(OpBuilder &builder, Location loc, Value element, Size last) {
  return getAsOpFoldResult(toIndex(builder, loc, element, last));
}

/// Also of a vector that is only partly known.
static Value entryOf(OpBuilder &builder, Location loc, Value vector, int64_t entry) {
  TF::Shape integers = findKnowledge(vector).getIntegers();
  if (entry < std::ssize(integers) && integers[entry] != TF::kOpen)
    return integer(builder, loc, integers[entry]);
  return convert(builder, loc, pick(builder, loc, vector, integer(builder, loc, entry)),
                 builder.getI64Type());
}

Value block(OpBuilder &builder, Location loc, Value tensor, Value begin, Value like) {
  Box box(builder, shapeOf(builder, like));
  for (auto [axis, size] : llvm::enumerate(shapeOf(builder, tensor)))
    if (axis < box.sizes.size())
      box.offsets[axis] =
          toOffset(builder, loc, entryOf(builder, loc, begin, static_cast<int64_t>(axis)),
                   size - box.sizes[axis]);
  return box.extract(builder, loc, tensor);
}

void raiseUnlessInside(OpBuilder &builder, Location loc, Value tensor, Value begin, Value like) {
  for (auto [axis, whole, size] : llvm::enumerate(shapeOf(builder, tensor), shapeOf(builder, like)))
    raiseUnlessBelow(builder, loc, entryOf(builder, loc, begin, static_cast<int64_t>(axis)),
                     whole - size + 1);
}

static Box layer(OpBuilder &builder, Location loc, Value tensor, size_t axis, Value index) {
  Box box(builder, shapeOf(builder, tensor));
  if (axis < box.sizes.size())
    box.offsets[axis] = toOffset(builder, loc, onlyElement(builder, loc, index),
                                 std::exchange(box.sizes[axis], 1) - 1);
  return box;
}

Value part(OpBuilder &builder, Location loc, Value tensor, Value axis, Value index) {
  tensor = known(builder, loc, tensor);
  return layer(builder, loc, tensor, getAxis(builder, axis, drr::rankOf(tensor)), index)
      .extract(builder, loc, tensor);
}

Value withRow(OpBuilder &builder, Location loc, Value tensor, Value index, Value row) {
  Box box = layer(builder, loc, tensor, 0, index);
  return box.insert(builder, loc, tensor,
                    isTensor(row) ? row : compute(builder, loc, box.sizes, row));
}

drr::Values parts(OpBuilder &builder, Location loc, Value tensor, Value axis, ValueRange like) {
  Box box(builder, shapeOf(builder, tensor));
  int64_t along = getAxis(builder, axis, std::ssize(box.sizes));
  Size begin = 0;
  drr::Values cut;
  for (Value each : box.sizes.empty() ? ValueRange() : like) {
    box.offsets[along] = begin.toIndex(builder);
    box.sizes[along] =
        drr::rankOf(each) == drr::rankOf(tensor) ? sizeAlong(builder, each, along) : 1;
    begin += box.sizes[along];
    cut.push_back(box.extract(builder, loc, tensor));
  }
  return cut;
}

Value joined(OpBuilder &builder, Location loc, ValueRange parts, Value axis) {
  SmallVector<Value> filled;
  for (Value each : parts)
    if (each = known(builder, loc, each); !llvm::is_contained(shapeOf(builder, each), 0))
      filled.push_back(each);
  if (filled.size() < 2)
    return filled.empty() ? parts.front() : filled.front();
  return tensor::ConcatOp::create(builder, loc, getAxis(builder, axis, drr::rankOf(filled[0])),
                                  filled);
}

drr::Values half(ValueRange values, bool isSecond) {
  return values.slice(isSecond ? values.size() / 2 : 0, values.size() / 2);
}

Value pad(OpBuilder &builder, Location loc, Value tensor, ArrayRef<Size> before,
          ArrayRef<Size> after, Value filler) {
  Sizes from = shapeOf(builder, tensor);
  Sizes shape = from;
  if (before.size() != shape.size())
    return fail(builder, loc, "does not pad with two margins for each axis");
  for (auto [size, low, high] : llvm::zip(shape, before, after))
    size += low + high;
  if (shape == from)
    return tensor;
  filler = convert(builder, loc, onlyElement(builder, loc, filler), elementOf(tensor));
  if (llvm::is_contained(from, 0))
    return compute(builder, loc, shape, filler);
  // The driver need not hear of the op in its region.
  OpBuilder quiet(builder.getContext());
  return builder
      .insert(tensor::PadOp::create(quiet, loc, toTensorType(shape, elementOf(tensor)), tensor,
                                    toIndices(builder, before), toIndices(builder, after), filler))
      ->getResult(0);
}

Value padded(OpBuilder &builder, Location loc, Value tensor, Value margins, Value filler) {
  std::array<Sizes, 2> sides;
  for (auto [place, margin] : llvm::enumerate(getKnown(builder, margins)))
    sides[place % 2].push_back(margin);
  return pad(builder, loc, tensor, sides[0], sides[1], filler);
}

//===----------------------------------------------------------------------===//
// Strided slices
//===----------------------------------------------------------------------===//

namespace {

struct Slice {
  Slice(Operation *op, Value whole) : op(op), whole(whole) {
    SmallVector<TF::ValueKnowledge, 4> operands = {TF::ValueKnowledge::of(whole.getType())};
    for (Value bound : op->getOperands().slice(1, 3))
      operands.push_back(findKnowledge(bound));
    TF::ShapeQuery query(op, operands);
    shape = TF::shapes::resolveStridedSlice(query, spans);
  }

  /// Each axis goes upwards.
  Box getBox(OpBuilder &builder, Location loc) const {
    Box box(builder, shapeOf(builder, whole));
    for (auto [span, offset, size, stride] :
         llvm::zip(spans, box.offsets, box.sizes, box.strides)) {
      int64_t count = span.axis == TF::kOpen ? 1 : shape[span.axis];
      Size length = std::exchange(size, count);
      stride = count > 1 ? std::abs(span.step) : 1;
      if (span.begin != TF::kOpen) {
        offset = builder.getIndexAttr(span.begin - (span.step < 0 ? (count - 1) * stride : 0));
        continue;
      }
      Value index = entryOf(builder, loc, op->getOperand(1), span.entry);
      Value fromEnd =
          step(builder, loc, {{}, "arith.addi"}, {index, integer(builder, loc, length)});
      Value isNegative = compare(builder, loc, {{}, "slt"}, index, integer(builder, loc, 0));
      index = choose(builder, loc, isNegative, fromEnd, index);
      raiseUnlessBelow(builder, loc, index, length);
      offset = toOffset(builder, loc, index, length - 1);
    }
    return box;
  }

  Value turn(OpBuilder &builder, Location loc, Value part) const {
    Integers axes;
    for (auto [axis, span] : llvm::enumerate(spans))
      if (span.step < 0 && span.axis != TF::kOpen && shape[span.axis] > 1)
        axes.push_back(static_cast<int64_t>(axis));
    return axes.empty() ? part
                        : drr::createWith(builder, loc, {"tf.ReverseV2"}, {}, part,
                                          drr::indices(builder, loc, axes));
  }

  Operation *op;
  Value whole;
  TF::Shape shape;
  SmallVector<TF::shapes::Span> spans;
};

} // namespace

bool hasKnownSlice(Operation *op, Value whole) { return Slice(op, whole).shape.isStatic(); }

Value stridedSlice(OpBuilder &builder, Location loc, Operation *op, Value whole) {
  Slice slice(op, whole);
  return slice.turn(builder, loc, slice.getBox(builder, loc).extract(builder, loc, whole));
}

Value withStridedSlice(OpBuilder &builder, Location loc, Operation *op, Value whole, Value part) {
  Slice slice(op, whole);
  Box box = slice.getBox(builder, loc);
  if (auto shape = llvm::to_vector_of<Size>(slice.shape); shape != shapeOf(builder, part))
    part = compute(builder, loc, shape, part);
  return box.insert(builder, loc, whole,
                    slice.turn(builder, loc, reshape(builder, loc, part, box.sizes)));
}

} // namespace mlir::tfx::lowering
