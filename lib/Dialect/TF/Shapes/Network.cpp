// The rules of ops on images and channels: windows, blocks, normalization and losses.

#include "Shaping.h"

namespace mlir::TF::shapes {
namespace {

/// Where the axes of a batch of images are.
struct Format {
  explicit Format(const ShapeQuery &query, int64_t rank = 4) {
    StringRef name = query.text("data_format");
    isPlain = !name.contains("VECT");
    channels = name.starts_with("NC") ? 1 : minus(rank, 1);
    rows = name.starts_with("NC") ? 2 : 1;
  }

  bool isPlain;
  int64_t channels;
  /// The columns follow.
  int64_t rows;
};

/// Moves a window, whose sizes are in the operand's format, over the first operand.
Shape slide(ShapeQuery &query, const Shape &window) {
  size_t rank = window.size() <= kMaxRank ? window.size() : 0;
  Shape strides = query.numbers("strides");
  Shape dilations = query.numbers("dilations");
  if (!dilations.isRanked)
    dilations.assign(rank, 1);
  Shape paddings = query.numbers("explicit_paddings");
  StringRef padding = query.text("padding");
  if (padding != "EXPLICIT")
    paddings.assign(2 * rank, 0);
  if (!Format(query).isPlain || rank == 0 || strides.size() != rank || dilations.size() != rank ||
      paddings.size() != 2 * rank || *llvm::min_element(strides) <= 0)
    return {};
  Shape shape = query.shape(0, window.rank());
  for (auto [axis, size, stride] : llvm::enumerate(shape, strides)) {
    int64_t padded = plus(size, plus(paddings[2 * axis], paddings[(2 * axis) + 1]));
    int64_t reach = padding == "SAME" ? 1 : plus(times(minus(window[axis], 1), dilations[axis]), 1);
    int64_t covered = plus(minus(padded, reach), stride);
    size = covered == kOpen ? kOpen : covered / stride;
  }
  return shape;
}

Shape convolve(ShapeQuery &query, const Shape &filter, int64_t channels) {
  Format format(query, filter.rank());
  Shape window = ArrayRef(SmallVector<int64_t>(filter.size(), 1));
  llvm::copy(ArrayRef<int64_t>(filter).drop_back(2), window.begin() + format.rows);
  Shape shape = slide(query, window);
  if (shape.isRanked)
    shape[format.channels] = channels;
  return shape;
}

/// The operand's number of channels, if it has any.
int64_t countChannels(const ShapeQuery &query, const Shape &shape) {
  int64_t axis = Format(query, shape.rank()).channels;
  return axis >= 0 && axis < shape.rank() ? shape[axis] : kOpen;
}

Shape withChannels(ShapeQuery &query, Shape shape, int64_t channels) {
  int64_t axis = Format(query, shape.rank()).channels;
  if (axis >= 0 && axis < shape.rank())
    shape[axis] = query.same(shape[axis], channels);
  return shape;
}

/// Changes each spatial size of the first operand, for the ops that move blocks into the batch.
Shape moveBlocks(ShapeQuery &query, bool toBatch) {
  Shape shape = query.shape(0);
  Shape block = query.integers(1);
  Shape margins = query.integers(2, times(block.rank(), 2));
  if (!block.isRanked || margins.size() != 2 * block.size() || shape.size() <= block.size())
    return Shape::open(shape.rank());
  for (auto [axis, factor] : llvm::enumerate(block)) {
    int64_t margin = plus(margins[2 * axis], margins[(2 * axis) + 1]);
    int64_t &size = shape[axis + 1];
    size = toBatch ? split(query, plus(size, margin), factor) : minus(times(size, factor), margin);
    shape[0] = toBatch ? times(shape[0], factor) : split(query, shape[0], factor);
  }
  return shape;
}

Shape moveDepth(ShapeQuery &query, bool toDepth) {
  Format format(query);
  if (!format.isPlain)
    return {};
  Shape shape = query.shape(0, 4);
  int64_t block = query.number("block_size", kOpen);
  for (int64_t axis : {format.rows, format.rows + 1}) {
    int64_t &grows = shape[toDepth ? format.channels : axis];
    int64_t &shrinks = shape[toDepth ? axis : format.channels];
    grows = times(grows, block);
    shrinks = split(query, shrinks, block);
  }
  return shape;
}

} // namespace

Shape windowPool(ShapeQuery &query) { return slide(query, query.numbers("ksize")); }

Shape windowConvolution(ShapeQuery &query) {
  Shape filter = query.shape(1, 4);
  // The quotient is the number of groups.
  split(query, countChannels(query, query.shape(0, 4)), filter[2]);
  return convolve(query, filter, filter[3]);
}

Shape windowVolumes(ShapeQuery &query) {
  Shape filter = query.shape(1, 5);
  return convolve(query, filter, filter[4]);
}

Shape windowDepthwise(ShapeQuery &query) {
  Shape filter = query.shape(1, 4);
  int64_t channels = query.same(countChannels(query, query.shape(0, 4)), filter[2]);
  return convolve(query, filter, times(channels, filter[3]));
}

// The sizes may be only those of the rows and the columns.
Shape convolutionInput(ShapeQuery &query) {
  Format format(query);
  Shape sizes = query.integers(0);
  Shape shape = sizes.rank() == 4 ? sizes : Shape::open(4);
  if (sizes.rank() == 2) {
    llvm::copy(sizes, shape.begin() + format.rows);
    shape[format.channels] = query.shape(1, 4)[2];
  }
  shape[0] = query.same(shape[0], query.shape(2, 4)[0]);
  return shape;
}

Shape spaceToBatch(ShapeQuery &query) { return moveBlocks(query, /*toBatch=*/true); }
Shape batchToSpace(ShapeQuery &query) { return moveBlocks(query, /*toBatch=*/false); }
Shape spaceToDepth(ShapeQuery &query) { return moveDepth(query, /*toDepth=*/true); }
Shape depthToSpace(ShapeQuery &query) { return moveDepth(query, /*toDepth=*/false); }

Shape resize(ShapeQuery &query) {
  Shape images = query.shape(0, 4);
  return join({{images[0]}, query.integers(1, 2), {images[3]}});
}

Shape biasAdd(ShapeQuery &query) {
  return withChannels(query, query.shape(0), query.shape(1, 1)[0]);
}

Shape channels(ShapeQuery &query) { return {countChannels(query, query.shape(0))}; }

Shape batchNorm(ShapeQuery &query) {
  int64_t rank = query.text("data_format").size() == 5 ? 5 : query.shape(0).rank();
  Shape shape = withChannels(query, query.shape(0, rank == kOpen ? 4 : rank), query.shape(1, 1)[0]);
  for (auto [index, result] : llvm::enumerate(query.results))
    if (index > 0)
      result.shape = index < 5 ? Shape{countChannels(query, shape)} : Shape::scalar();
  return shape;
}

Shape batchNormGradient(ShapeQuery &query) {
  Shape shape =
      withChannels(query, query.same(query.shape(0), query.shape(1)), query.shape(2, 1)[0]);
  int64_t count = query.same(countChannels(query, shape), query.shape(2, 1)[0]);
  for (auto [index, result] : llvm::enumerate(query.results))
    if (index > 0)
      result.shape = {index < 3 ? count : 0};
  return shape;
}

Shape crossEntropy(ShapeQuery &query) {
  Shape shape = query.same(Shape::open(2), broadcastOf(query, query.shape(0), query.shape(1)));
  query.results[0].shape = {shape[0]};
  return shape;
}

Shape sparseCrossEntropy(ShapeQuery &query) {
  Shape shape = query.shape(0, 2);
  shape[0] = query.same(shape[0], query.shape(1, 1)[0]);
  query.results[0].shape = {shape[0]};
  return shape;
}

} // namespace mlir::TF::shapes
