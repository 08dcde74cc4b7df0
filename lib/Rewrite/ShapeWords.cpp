// The words about shapes.

#include "tfx/Dialect/TFArrayOps.h"
#include "tfx/Dialect/TFMathOps.h"
#include "tfx/Rewrite/Vocabulary.h"

namespace mlir::tfx::drr {

/// The elements of an i64 constant vector, as these words make them.
static std::optional<SmallVector<int64_t>> getSizes(Value value) {
  auto op = value.getDefiningOp<TF::ConstOp>();
  auto sizes = op ? dyn_cast<DenseIntElementsAttr>(op.getValue()) : nullptr;
  constexpr int64_t kLongest = 256;
  if (!sizes || rankOf(value) != 1 || sizes.size() > kLongest ||
      !sizes.getElementType().isSignlessInteger(64))
    return std::nullopt;
  return llvm::to_vector(sizes.getValues<int64_t>());
}

Value shapeOf(OpBuilder &builder, Location loc, Value value) {
  if (typeOf(value).hasStaticShape())
    return indices(builder, loc, typeOf(value).getShape());
  auto type = RankedTensorType::get(rankOf(value), builder.getI64Type());
  return TF::ShapeOp::create(builder, loc, type, value);
}

Value sizeOf(OpBuilder &builder, Location loc, Value value) {
  if (typeOf(value).hasStaticShape())
    return index(builder, loc, typeOf(value).getNumElements());
  return TF::SizeOp::create(builder, loc, RankedTensorType::get({}, builder.getI64Type()), value);
}

Value sizeAlong(OpBuilder &builder, Location loc, Value value, Value axis) {
  std::optional<int64_t> known = findInteger(builder, axis);
  if (known && sizeAt(value, *known) >= 0)
    return index(builder, loc, sizeAt(value, *known));
  Value wide = convert(builder, loc, axis, builder.getI64Type());
  return rowsOf(builder, loc, shapeOf(builder, loc, value),
                TF::FloorModOp::create(builder, loc, wide, rankOf(builder, loc, value)));
}

Value rankOf(OpBuilder &builder, Location loc, Value value) {
  if (typeOf(value).hasRank())
    return index(builder, loc, rankOf(value));
  return sizeOf(builder, loc, shapeOf(builder, loc, value));
}

Value allAxes(OpBuilder &builder, Location loc, Value value) {
  if (typeOf(value).hasRank())
    return indices(builder, loc, llvm::to_vector(llvm::seq(rankOf(value))));
  return range(builder, loc, rankOf(builder, loc, value));
}

Value range(OpBuilder &builder, Location loc, Value count) {
  return TF::RangeOp::create(builder, loc,
                             ValueRange{index(builder, loc, 0), count, index(builder, loc, 1)});
}

Value slice(OpBuilder &builder, Location loc, Value vector, int64_t begin, int64_t size) {
  auto sizes = getSizes(vector);
  if (sizes && begin >= 0 && begin + std::max<int64_t>(size, 0) <= std::ssize(*sizes))
    return indices(builder, loc, ArrayRef(*sizes).drop_front(begin).take_front(size));
  return TF::SliceOp::create(builder, loc, vector, indices(builder, loc, begin),
                             indices(builder, loc, size));
}

Value concat(OpBuilder &builder, Location loc, ArrayRef<Value> parts) {
  SmallVector<int64_t> joined;
  for (Value part : parts) {
    auto sizes = getSizes(part);
    if (!sizes)
      return TF::ConcatV2Op::create(builder, loc, parts, index(builder, loc, 0));
    joined.append(*sizes);
  }
  return indices(builder, loc, joined);
}

/// `changed`, unless its type shows that it is `value` over again.
static Value unlessSameShape(Value value, Value changed) {
  return typeOf(value).hasStaticShape() && value.getType() == changed.getType() ? value : changed;
}

Value reshape(OpBuilder &builder, Location loc, Value value, Value shape) {
  auto sizes = getSizes(value);
  auto target = getSizes(shape);
  if (sizes && sizes->size() == 1 && target && target->empty())
    return index(builder, loc, sizes->front());
  return unlessSameShape(value, TF::ReshapeOp::create(builder, loc, ValueRange{value, shape}));
}

Value broadcastTo(OpBuilder &builder, Location loc, Value value, Value shape) {
  return unlessSameShape(value, TF::BroadcastToOp::create(builder, loc, ValueRange{value, shape}));
}

Value alongAxis(OpBuilder &builder, Location loc, int64_t axis, Value vector, Value like) {
  // Broadcasting supplies the axes before it.
  auto ones = [&](int64_t count) {
    return indices(builder, loc, SmallVector<int64_t>(std::max<int64_t>(count, 0), 1));
  };
  Value after;
  if (axis < 0 || typeOf(like).hasRank()) {
    after = ones((axis < 0 ? 0 : rankOf(like)) - axis - 1);
  } else {
    Value rest = slice(builder, loc, shapeOf(builder, loc, like), axis + 1, -1);
    after = broadcastTo(builder, loc, index(builder, loc, 1), shapeOf(builder, loc, rest));
  }
  return reshape(builder, loc, vector, concat(builder, loc, {indices(builder, loc, -1), after}));
}

Value rowsOf(OpBuilder &builder, Location loc, Value value, Value rows) {
  // TensorFlow's lowering to HLO does not know the default of `batch_dims`.
  return TF::GatherV2Op::create(builder, loc, value, rows, index(builder, loc, 0),
                                builder.getI64IntegerAttr(0));
}

Value firstRow(OpBuilder &builder, Location loc, Value value) {
  Value one = indices(builder, loc, 1);
  Value length = slice(builder, loc, shapeOf(builder, loc, value), 0, 1);
  if (auto known = getSizes(length))
    return rowsOf(builder, loc, value,
                  indices(builder, loc, SmallVector<int64_t>(known->front() > 0 ? 1 : 0, 0)));
  Value count = TF::MinimumOp::create(builder, loc, length, one);
  return rowsOf(builder, loc, value,
                range(builder, loc, reshape(builder, loc, count, indices(builder, loc, {}))));
}

Value column(OpBuilder &builder, Location loc, Value value) {
  return TF::ExpandDimsOp::create(builder, loc, value, index(builder, loc, -1));
}

} // namespace mlir::tfx::drr
