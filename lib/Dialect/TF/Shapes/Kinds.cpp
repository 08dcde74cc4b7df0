// The rules that serve whole kinds of ops: td/Dialect/TF/TFBase.td names them.

#include "Shaping.h"
#include "mlir/Dialect/Traits.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::TF::shapes {

int64_t split(ShapeQuery &query, int64_t size, int64_t parts) {
  if (size == kOpen || parts <= 0)
    return kOpen;
  if (size % parts != 0)
    query.refuse(Twine(size) + " must be a multiple of " + Twine(parts));
  return size / parts;
}

Shape join(std::initializer_list<Shape> parts) {
  Shape whole = Shape::scalar();
  for (const Shape &each : parts) {
    if (!each.isRanked)
      return {};
    whole.append(each);
  }
  return whole;
}

Shape part(const Shape &shape, int64_t begin, int64_t end) {
  if (!shape.isRanked || begin < 0 || end < 0)
    return {};
  ArrayRef<int64_t> sizes = ArrayRef<int64_t>(shape).take_front(end);
  return sizes.drop_front(std::min<size_t>(begin, sizes.size()));
}

Shape broadcastOf(ShapeQuery &query, const Shape &lhs, const Shape &rhs) {
  if (!lhs.isRanked || !rhs.isRanked)
    return {};
  Shape shape = Shape::scalar();
  if (!OpTrait::util::getBroadcastedShape(lhs, rhs, shape))
    return query.refuse("the shapes do not broadcast");
  return shape;
}

Shape scalar(ShapeQuery &) { return Shape::scalar(); }
Shape sameAs0(ShapeQuery &query) { return query.shape(0); }
Shape sameAs1(ShapeQuery &query) { return query.shape(1); }
Shape sizesIn0(ShapeQuery &query) { return query.integers(0); }
Shape sizesIn1(ShapeQuery &query) { return query.integers(1); }
Shape sizesIn2(ShapeQuery &query) { return query.integers(2); }

Shape sameAsAll(ShapeQuery &query) {
  Shape shape;
  for (const ValueKnowledge &operand : query.operands)
    shape = query.same(shape, operand.shape);
  return shape;
}

Shape sameAsEach(ShapeQuery &query) {
  for (auto [result, operand] : llvm::zip(query.results, query.operands))
    result.shape = operand.shape;
  return {};
}

Shape copy(ShapeQuery &query) {
  for (auto [result, operand] : llvm::zip(query.results, query.operands))
    result = operand;
  return {};
}

Shape broadcast(ShapeQuery &query) {
  Shape shape = query.shape(0);
  for (size_t index = 1; index < query.operands.size(); ++index)
    shape = broadcastOf(query, shape, query.shape(index));
  // Equal and NotEqual can be told to give one boolean for shapes that do not fit.
  bool mayNotFit =
      !query.misfit.empty() || !query.shape(0).isStatic() || !query.shape(1).isStatic();
  if (query.operands.size() != 2 || !mayNotFit || !query.attribute("incompatible_shape_error") ||
      query.flag("incompatible_shape_error") || query.shape(0).rank() == 0 ||
      query.shape(1).rank() == 0)
    return shape;
  return std::exchange(query.misfit, "").empty() ? Shape() : Shape::scalar();
}

Shape reduce(ShapeQuery &query) {
  Shape shape = query.shape(0);
  Shape axes = query.integers(1);
  bool keeps = query.flag("keep_dims");
  if (!axes.isStatic() && keeps) {
    llvm::transform(shape, shape.begin(), [](int64_t size) { return size == 1 ? 1 : kOpen; });
    return shape;
  }
  if (!axes.isStatic())
    return Shape::open(minus(shape.rank(), axes.rank()));
  constexpr int64_t kGone = -1;
  for (int64_t axis : axes)
    if (axis = query.axis(axis, shape.rank()); axis != kOpen)
      shape[axis] = keeps ? 1 : kGone;
  llvm::erase(shape, kGone);
  return shape;
}

/// Products of matrices, in a batch unless the op is MatMul.
static Shape multiply(ShapeQuery &query, const Shape &lhs, const Shape &rhs, StringRef flipsLhs,
                      StringRef flipsRhs) {
  if (!lhs.isRanked || !rhs.isRanked)
    return {};
  if (lhs.rank() < 2 || rhs.rank() < 2)
    return query.refuse("the operands must be matrices");
  auto size = [&](const Shape &matrix, StringRef flips, bool isColumn) {
    return matrix[matrix.rank() - (isColumn != query.flag(flips) ? 1 : 2)];
  };
  query.same(size(lhs, flipsLhs, true), size(rhs, flipsRhs, false));
  return join({broadcastOf(query, part(lhs, 0, lhs.rank() - 2), part(rhs, 0, rhs.rank() - 2)),
               {size(lhs, flipsLhs, false), size(rhs, flipsRhs, true)}});
}

Shape contractMatrices(ShapeQuery &query) {
  return multiply(query, query.shape(0, 2), query.shape(1, 2), "transpose_a", "transpose_b");
}

Shape contractBatches(ShapeQuery &query) {
  return multiply(query, query.shape(0), query.shape(1), "adj_x", "adj_y");
}

Shape contractEquation(ShapeQuery &query) {
  constexpr StringRef kRest = "...";
  auto [inputs, output] = query.text("equation").split("->");
  if (!query.text("equation").contains("->") || inputs.count(',') + 1 != query.operands.size())
    return {};
  llvm::SmallDenseMap<unsigned, int64_t> sizes;
  auto sizeOf = [&](unsigned char label) -> int64_t & {
    return sizes.try_emplace(label, kOpen).first->second;
  };
  Shape rest = Shape::scalar();
  for (auto [index, labels] : llvm::enumerate(SmallVector<StringRef>(llvm::split(inputs, ',')))) {
    auto [before, after] = labels.split(kRest);
    auto named = static_cast<int64_t>(before.size() + after.size());
    Shape shape = labels.contains(kRest) ? query.shape(index) : query.shape(index, named);
    if (shape.isRanked && shape.rank() < named)
      return query.refuse("operand #" + Twine(index) + " has too few axes for the equation");
    int64_t end = minus(shape.rank(), std::ssize(after));
    for (auto [label, size] : llvm::zip(before, shape))
      sizeOf(label) = query.same(sizeOf(label), size);
    for (auto [label, size] : llvm::zip(after, part(shape, end)))
      sizeOf(label) = query.same(sizeOf(label), size);
    rest = broadcastOf(query, rest, part(shape, std::ssize(before), end));
  }
  auto sizesOf = [&](StringRef labels) {
    return Shape(llvm::map_to_vector(labels, [&](char label) { return sizeOf(label); }));
  };
  auto [before, after] = output.split(kRest);
  return join({sizesOf(before), output.contains(kRest) ? rest : Shape::scalar(), sizesOf(after)});
}

} // namespace mlir::TF::shapes
