// The rules of ops that rearrange, join and split tensors.

#include "Shaping.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::TF::shapes {

Shape reshape(ShapeQuery &query) {
  const Shape &input = query.shape(0);
  Shape shape = query.integers(1);
  if (llvm::count(shape, -1) > 1)
    return query.refuse("only one size may be -1");
  bool hasRest = llvm::is_contained(shape, -1);
  std::ranges::replace(shape, -1, kOpen);
  if (shape.isStatic()) {
    query.same(input.countElements(), shape.countElements());
  } else if (llvm::count(shape, kOpen) == 1) {
    // Where the new shape has a zero, the kernel finds the rest from the other sizes of both.
    Shape from = input;
    Shape others = shape;
    llvm::erase(others, kOpen);
    if (hasRest && input.isStatic() && llvm::is_contained(others, 0)) {
      llvm::erase(from, 0);
      llvm::erase(others, 0);
    }
    *llvm::find(shape, kOpen) = split(query, from.countElements(), others.countElements());
  }
  query.changesNothing = shape.isRanked && shape == input &&
                         (shape.isStatic() || (hasRest && llvm::count(shape, kOpen) == 1 &&
                                               !llvm::is_contained(shape, 0)));
  return shape;
}

Shape broadcastTo(ShapeQuery &query) {
  Shape shape = query.integers(1);
  if (shape.isRanked && query.shape(0).size() > shape.size())
    return query.refuse("the operand has more axes than the result");
  for (auto [size, given] : llvm::zip(llvm::reverse(shape), llvm::reverse(query.shape(0))))
    size = given == 1 ? size : query.same(size, given);
  return shape;
}

static Shape insertAxis(ShapeQuery &query, const Shape &shape, int64_t axis, int64_t size) {
  int64_t rank = plus(shape.rank(), 1);
  axis = rank == 1 && axis == kOpen ? 0 : query.axis(axis, rank);
  return axis == kOpen ? Shape::open(rank)
                       : join({part(shape, 0, axis), {size}, part(shape, axis)});
}

Shape expandDims(ShapeQuery &query) {
  return insertAxis(query, query.shape(0), query.integer(1), 1);
}

Shape oneHot(ShapeQuery &query) {
  return insertAxis(query, query.shape(0), query.number("axis", -1), query.integer(1));
}

Shape pack(ShapeQuery &query) {
  return insertAxis(query, sameAsAll(query), query.number("axis"), std::ssize(query.operands));
}

Shape unpack(ShapeQuery &query) {
  const Shape &shape = query.shape(0);
  int64_t axis = query.axis(query.number("axis"), shape.rank());
  if (axis == kOpen)
    return {};
  query.same(shape[axis], std::ssize(query.results));
  return join({part(shape, 0, axis), part(shape, axis + 1)});
}

Shape squeeze(ShapeQuery &query) {
  Shape shape = query.shape(0);
  Shape axes = query.numbers("squeeze_dims");
  if (axes.empty()) {
    llvm::erase(shape, 1);
    return shape.isStatic() ? shape : Shape();
  }
  constexpr int64_t kGone = -1;
  for (int64_t axis : axes) {
    if (axis = query.axis(axis, shape.rank()); axis == kOpen)
      return {};
    query.same(query.shape(0)[axis], 1);
    shape[axis] = kGone;
  }
  llvm::erase(shape, kGone);
  return shape;
}

Shape transpose(ShapeQuery &query) {
  Shape order = query.integers(1, query.shape(0).rank());
  Shape input = query.shape(0, order.rank());
  Shape shape = Shape::open(order.rank());
  for (auto [size, from] : llvm::zip(shape, order))
    if (from = query.axis(from, input.rank()); from != kOpen)
      size = input[from];
  query.changesNothing = order.isRanked && llvm::equal(order, llvm::seq(order.rank()));
  return shape;
}

static Shape concatenate(ShapeQuery &query, ArrayRef<ValueKnowledge> parts, int64_t axis) {
  int64_t rank = kOpen;
  for (const ValueKnowledge &each : parts)
    rank = query.same(rank, each.shape.rank());
  Shape shape = Shape::open(rank);
  if (rank == 0 || !query.misfit.empty())
    return rank == 0 ? Shape() : shape;
  axis = query.axis(axis, rank);
  if (axis == kOpen)
    return shape;
  int64_t length = 0;
  for (const ValueKnowledge &each : parts) {
    Shape others = each.shape.isRanked ? each.shape : Shape::open(rank);
    length = plus(length, std::exchange(others[axis], kOpen));
    shape = query.same(shape, others);
  }
  shape[axis] = length;
  return shape;
}

Shape concat(ShapeQuery &query) {
  return concatenate(query, query.operands.drop_front(), query.integer(0));
}

Shape concatV2(ShapeQuery &query) {
  return concatenate(query, query.operands.drop_back(), query.integer(query.operands.size() - 1));
}

Shape splitEvenly(ShapeQuery &query) {
  Shape shape = query.shape(1);
  int64_t axis = query.axis(query.integer(0), shape.rank());
  if (axis == kOpen)
    return Shape::open(shape.rank());
  shape[axis] = split(query, shape[axis], std::ssize(query.results));
  return shape;
}

Shape splitBySizes(ShapeQuery &query) {
  Shape shape = query.shape(0);
  Shape lengths = query.integers(1);
  int64_t axis = query.axis(query.integer(2), shape.rank());
  if (axis == kOpen)
    return Shape::open(shape.rank());
  if (lengths.size() != query.results.size())
    lengths.assign(query.results.size(), kOpen);
  int64_t rest = shape[axis];
  for (int64_t length : lengths)
    rest = length == -1 ? rest : minus(rest, length);
  if (!llvm::is_contained(lengths, -1) && rest != kOpen && rest != 0)
    return query.refuse("the lengths must add up to " + Twine(shape[axis]));
  for (auto [result, length] : llvm::zip(query.results, lengths)) {
    shape[axis] = length == -1 ? rest : length;
    result.shape = shape;
  }
  return {};
}

Shape tile(ShapeQuery &query) {
  Shape shape = query.integers(1, query.shape(0).rank());
  for (auto [size, own] : llvm::zip(shape, query.shape(0, shape.rank())))
    size = times(size, own);
  return shape;
}

Shape pad(ShapeQuery &query) {
  Shape shape = query.shape(0, query.shape(1, 2)[0]);
  Shape paddings = query.integers(1, times(shape.rank(), 2));
  if (paddings.size() != 2 * shape.size())
    return Shape::open(shape.rank());
  for (auto [axis, size] : llvm::enumerate(shape))
    size = plus(size, plus(paddings[2 * axis], paddings[(2 * axis) + 1]));
  return shape;
}

Shape bitcast(ShapeQuery &query) {
  auto width = [](Value value) {
    return static_cast<int64_t>(tf_type::getElementBytes(getElementTypeOrSelf(value)));
  };
  int64_t from = width(query.op->getOperand(0));
  int64_t to = width(query.op->getResult(0));
  const Shape &shape = query.shape(0);
  if (from == 0 || to == 0)
    return {};
  if (from >= to)
    return from == to ? shape : join({shape, {from / to}});
  if (!shape.empty())
    query.same(shape.back(), to / from);
  return part(shape, 0, minus(shape.rank(), 1));
}

} // namespace mlir::TF::shapes
