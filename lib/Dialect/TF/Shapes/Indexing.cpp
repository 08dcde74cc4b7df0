// The rules of ops that pick elements by their positions.

#include "Shaping.h"

namespace mlir::TF::shapes {

Shape slice(ShapeQuery &query) {
  int64_t rank = query.shape(0).rank();
  rank = rank == kOpen ? query.same(query.integers(1).rank(), query.integers(2).rank()) : rank;
  Shape shape = query.integers(2, rank);
  for (auto [size, begin, whole] :
       llvm::zip(shape, query.integers(1, rank), query.shape(0, rank))) {
    int64_t rest = minus(whole, begin);
    if ((begin < 0 && begin != kOpen) || (rest != kOpen && size > rest))
      return query.refuse("the slice leaves its operand");
    size = size == -1 ? rest : size;
  }
  return shape;
}

/// As in Python, where an absent bound is the end of the axis. Gives the first index and the
/// length.
static std::pair<int64_t, int64_t>
resolveRange(std::optional<int64_t> begin, std::optional<int64_t> end, int64_t step, int64_t size) {
  if (size == 0)
    return {0, 0};
  if (size == kOpen || step == kOpen || begin == kOpen || end == kOpen)
    return {kOpen, kOpen};
  int64_t low = step > 0 ? 0 : -1;
  int64_t high = size + low;
  auto clamp = [&](int64_t bound) {
    return std::clamp(bound < 0 ? bound + size : bound, low, high);
  };
  int64_t first = begin ? clamp(*begin) : step > 0 ? low : high;
  int64_t last = end ? clamp(*end) : step > 0 ? high : low;
  return {first, std::max<int64_t>(llvm::divideCeilSigned(last - first, step), 0)};
}

Shape resolveStridedSlice(ShapeQuery &query, SmallVectorImpl<Span> &spans) {
  constexpr int64_t kMaskBits = 32;
  const Shape &input = query.shape(0);
  int64_t count = kOpen;
  for (size_t operand : {1, 2, 3})
    count = query.same(count, query.integers(operand).rank());
  if (!input.isRanked || count == kOpen || count >= kMaskBits || !query.misfit.empty())
    return {};
  auto mask = [&](StringRef name) { return static_cast<uint32_t>(query.number(name)); };
  uint32_t ellipsis = mask("ellipsis_mask");
  if (llvm::popcount(ellipsis) > 1)
    return query.refuse("there is more than one ellipsis");
  uint32_t entries = (1U << count) - 1;
  int64_t indexed = llvm::popcount(entries & ~ellipsis & ~mask("new_axis_mask"));
  if (indexed > input.rank())
    return query.refuse("there are more indices than axes");

  Shape shape = Shape::scalar();
  auto takeWhole = [&](int64_t axes) {
    for (; axes > 0; --axes) {
      shape.push_back(input[spans.size()]);
      spans.push_back({0, 1, shape.rank() - 1});
    }
  };
  for (auto [index, begin, end, step] : llvm::enumerate(
           query.integers(1, count), query.integers(2, count), query.integers(3, count))) {
    auto has = [&](StringRef name) { return ((mask(name) >> index) & 1) != 0; };
    if (has("ellipsis_mask")) {
      takeWhole(input.rank() - indexed);
    } else if (has("new_axis_mask")) {
      shape.push_back(1);
    } else if (step == 0 || (has("shrink_axis_mask") && step < 0 && step != kOpen)) {
      return query.refuse("a stride cannot be " + Twine(step));
    } else if (has("shrink_axis_mask")) {
      int64_t size = input[spans.size()];
      if (begin != kOpen && size != kOpen && (begin < -size || begin >= size))
        return query.refuse("there is no index " + Twine(begin) + " at size " + Twine(size));
      spans.push_back({query.axis(begin, size), step, kOpen, static_cast<int64_t>(index)});
    } else {
      auto [first, length] = resolveRange(has("begin_mask") ? std::nullopt : std::optional(begin),
                                          has("end_mask") ? std::nullopt : std::optional(end), step,
                                          input[spans.size()]);
      spans.push_back({first, step, shape.rank()});
      shape.push_back(length);
    }
  }
  takeWhole(input.rank() - std::ssize(spans));
  return shape;
}

Shape stridedSlice(ShapeQuery &query) {
  SmallVector<Span> spans;
  return resolveStridedSlice(query, spans);
}

Shape gatherFrom(ShapeQuery &query, const Shape &params, int64_t axis) {
  const Shape &indices = query.shape(1);
  int64_t batch = query.number("batch_dims");
  batch = batch < 0 ? plus(batch, indices.rank()) : batch;
  axis = query.axis(axis, params.rank());
  if (axis == kOpen)
    return Shape::open(minus(plus(params.rank(), indices.rank()), plus(batch, 1)));
  return join({query.same(part(params, 0, batch), part(indices, 0, batch)),
               part(params, batch, axis), part(indices, batch), part(params, axis + 1)});
}

Shape gather(ShapeQuery &query) {
  return gatherFrom(query, query.shape(0), query.operands.size() > 2 ? query.integer(2) : 0);
}

Shape gatherNdFrom(ShapeQuery &query, const Shape &params) {
  const Shape &indices = query.shape(1);
  if (indices.empty())
    return {};
  if (params.isRanked && indices.back() > params.rank())
    return query.refuse("there are more indices than axes");
  return join({part(indices, 0, indices.rank() - 1), part(params, indices.back())});
}

Shape gatherNd(ShapeQuery &query) { return gatherNdFrom(query, query.shape(0)); }

Shape segments(ShapeQuery &query) {
  const Shape &ids = query.shape(1);
  query.same(part(query.shape(0), 0, ids.rank()), ids);
  return join({{query.integer(2)}, part(query.shape(0), ids.rank())});
}

Shape dynamicStitch(ShapeQuery &query) {
  size_t count = query.operands.size() / 2;
  int64_t rows = 0;
  Shape row;
  for (size_t index = 0; index < count; ++index) {
    Shape indices = query.integers(index);
    rows = indices.isStatic() ? rows : kOpen;
    for (int64_t each : indices)
      rows = rows == kOpen ? rows : std::max(rows, plus(each, 1));
    row = query.same(row, part(query.shape(count + index), query.shape(index).rank()));
  }
  return join({{rows}, row});
}

Shape topK(ShapeQuery &query) {
  Shape shape = query.shape(0);
  int64_t count = query.integer(1);
  if (shape.empty())
    return {};
  if (shape.back() != kOpen && count > shape.back())
    return query.refuse("there are fewer than " + Twine(count) + " elements");
  shape.back() = count;
  return shape;
}

Shape unique(ShapeQuery &query) {
  query.results[0].shape = {kOpen};
  return query.shape(0, 1);
}

Shape select(ShapeQuery &query) {
  Shape shape = query.same(query.shape(1), query.shape(2));
  // The condition is a scalar, one entry for each row, or shaped as the values.
  const Shape &condition = query.shape(0);
  if (condition.rank() > 1)
    return query.same(shape, condition);
  if (condition.rank() == 1 && !shape.empty())
    shape[0] = query.same(shape[0], condition[0]);
  return shape;
}

} // namespace mlir::TF::shapes
