// The words about the windows of convolutions and pools.

#include "tfx/Dialect/Windows.h"
#include "Words.h"

namespace mlir::tfx::lowering {
namespace {

bool hasChannelsFirst(Operation *op) { return TF::DataFormat(op).hasChannelsFirst; }

/// The entries for the rows and the columns.
ArrayRef<int64_t> overPixels(const TF::Window &window, ArrayRef<int64_t> list) {
  return list.slice(window.format.getFirstSpatialAxis(), 2);
}

/// Along the rows (1) or the columns (2) of an image whose channels have been moved last.
TF::Slide slideAlong(Operation *op, int64_t axis, Value image, int64_t extent) {
  TF::Window window(op, 4);
  return window.slide(window.format.getFirstSpatialAxis() + axis - 1, drr::sizeAt(image, axis),
                      extent);
}

TF::Slide slideAlong(Operation *op, int64_t axis, Value image, Value window) {
  return slideAlong(op, axis, image, drr::sizeAt(window, axis - 1));
}

Value transpose(OpBuilder &builder, Location loc, Value image, ArrayRef<int64_t> order) {
  return drr::createWith(builder, loc, {"tf.Transpose"}, {}, image,
                         drr::indices(builder, loc, order));
}

} // namespace

bool slidesOverPixels(Operation *op) {
  TF::Window window(op, 4);
  auto staysAlong = [&](int64_t axis) {
    return window.sizes[axis] == 1 && window.strides[axis] == 1 && window.dilations[axis] == 1 &&
           window.margins[2 * axis] == 0 && window.margins[(2 * axis) + 1] == 0;
  };
  return staysAlong(0) && staysAlong(window.format.getChannelAxis(4)) &&
         *llvm::min_element(window.margins) >= 0 &&
         llvm::all_of(llvm::concat<int64_t>(window.sizes, window.strides, window.dilations),
                      [](int64_t step) { return step > 0; });
}

int64_t countGroups(Operation *op, Value image, Value filter) {
  return drr::sizeAt(image, TF::DataFormat(op).getChannelAxis(4)) /
         std::max<int64_t>(drr::sizeAt(filter, 2), 1);
}

Value channelsLast(OpBuilder &builder, Location loc, Operation *op, Value image) {
  return hasChannelsFirst(op) ? transpose(builder, loc, image, {0, 2, 3, 1}) : image;
}

Value inFormat(OpBuilder &builder, Location loc, Operation *op, Value image) {
  if (!hasChannelsFirst(op))
    return image;
  return transpose(builder, loc, image, {0, 3, 1, 2});
}

Value steps(OpBuilder &builder, Location loc, Operation *op, StringRef attribute) {
  assert((attribute == "strides" || attribute == "dilations") && "the window has no such steps");
  TF::Window window(op, 4);
  return drr::indices(
      builder, loc, overPixels(window, attribute == "strides" ? window.strides : window.dilations));
}

Value poolWindow(OpBuilder &builder, Location loc, Operation *op, Value like) {
  TF::Window window(op, 4);
  return empty(builder, loc, Sizes(overPixels(window, window.sizes)), elementOf(like));
}

Value withMargins(OpBuilder &builder, Location loc, Operation *op, Value image, Value window,
                  Value filler) {
  TF::Slide rows = slideAlong(op, 1, image, window);
  TF::Slide columns = slideAlong(op, 2, image, window);
  return pad(builder, loc, image, {0, rows.before, columns.before, 0},
             {0, rows.after, columns.after, 0}, filler);
}

Value spread(OpBuilder &builder, Location loc, Operation *op, Value gradient, Value image,
             Value window) {
  Box places(builder, shapeOf(builder, gradient));
  if (places.sizes.size() != 4)
    return fail(builder, loc, "spreads a gradient that does not have four axes");
  Box kept = places;
  Sizes whole = places.sizes;
  Sizes before(4, 0);
  Sizes after(4, 0);
  for (int64_t axis : {1, 2}) {
    TF::Slide slide = slideAlong(op, axis, image, window);
    // A margin that is wider than the window has windows that cover no pixel.
    int64_t cropped = std::max<int64_t>(slide.before - slide.reach + 1, 0);
    Size covered = ((places.sizes[axis] - 1) * slide.stride) + 1;
    before[axis] = slide.reach - 1 - slide.before + cropped;
    kept.offsets[axis] = builder.getIndexAttr(cropped);
    kept.sizes[axis] = sizeAlong(builder, image, axis) + slide.reach - 1;
    whole[axis] = max(kept.sizes[axis] + cropped, before[axis] + covered);
    after[axis] = whole[axis] - before[axis] - covered;
    places.offsets[axis] = before[axis].toIndex(builder);
    places.strides[axis] = slide.stride;
  }
  Value zero = convert(builder, loc, number(builder, loc, "0"), elementOf(gradient));
  Value all = llvm::all_equal(places.strides)
                  ? pad(builder, loc, gradient, before, after, zero)
                  : places.insert(builder, loc, compute(builder, loc, whole, zero), gradient);
  return kept.extract(builder, loc, all);
}

Value pixelCounts(OpBuilder &builder, Location loc, Operation *op, Value image, Value pooled) {
  TF::Window window(op, 4);
  std::array<Integers, 2> lengths;
  for (int64_t axis : {1, 2}) {
    int64_t size = drr::sizeAt(image, axis);
    TF::Slide slide = slideAlong(op, axis, image, overPixels(window, window.sizes)[axis - 1]);
    for (int64_t place = 0; place < drr::sizeAt(pooled, axis); ++place) {
      int64_t first = (place * slide.stride) - slide.before;
      lengths[axis - 1].push_back(std::min(first + slide.reach, size) -
                                  std::max<int64_t>(first, 0));
    }
  }
  SmallVector<float> counts;
  for (int64_t rows : lengths[0])
    for (int64_t columns : lengths[1])
      counts.push_back(static_cast<float>(rows * columns));
  auto type = RankedTensorType::get({std::ssize(lengths[0]), std::ssize(lengths[1]), 1},
                                    builder.getF32Type());
  return TF::ConstOp::create(builder, loc, DenseElementsAttr::get(type, ArrayRef(counts)));
}

} // namespace mlir::tfx::lowering
