// The words about the windows of convolutions and pools.

#include "Words.h"

namespace mlir::tfx::lowering {
namespace {

bool hasChannelsFirst(Operation *op) {
  auto format = op->getAttrOfType<StringAttr>("data_format");
  return format && format.getValue().starts_with("NC");
}

/// An attribute with `width` numbers for each axis, in the order NHWC.
Sizes readAxes(Operation *op, StringRef name, int64_t absent, int64_t width = 1) {
  auto list = op->getAttrOfType<ArrayAttr>(name);
  Sizes numbers(4 * width, absent);
  if (!list || list.size() != numbers.size())
    return numbers;
  for (auto [number, item] : llvm::zip(numbers, list))
    number = isa<IntegerAttr>(item) ? cast<IntegerAttr>(item).getValue().getSExtValue() : 0;
  if (hasChannelsFirst(op))
    std::rotate(numbers.begin() + width, numbers.begin() + (2 * width), numbers.end());
  return numbers;
}

/// How a window moves along the rows (1) or the columns (2) of an image.
struct Slide {
  Slide(Operation *op, int64_t axis, int64_t size, int64_t window)
      : stride(readAxes(op, "strides", 1)[axis]),
        reach(((window - 1) * readAxes(op, "dilations", 1)[axis]) + 1) {
    StringRef padding = op->getAttrOfType<StringAttr>("padding");
    if (padding == "EXPLICIT") {
      Sizes margins = readAxes(op, "explicit_paddings", 0, 2);
      before = margins[2 * axis];
      after = margins[(2 * axis) + 1];
    } else if (padding == "SAME") {
      int64_t missing = std::max<int64_t>(
          ((llvm::divideCeilSigned(size, stride) - 1) * stride) + reach - size, 0);
      before = missing / 2;
      after = missing - before;
    }
  }
  Slide(Operation *op, int64_t axis, Value image, Value window)
      : Slide(op, axis, drr::sizeAt(image, axis), drr::sizeAt(window, axis - 1)) {}

  int64_t stride;
  int64_t reach;
  int64_t before = 0;
  int64_t after = 0;
};

Value transpose(OpBuilder &builder, Location loc, Value image, ArrayRef<int64_t> order) {
  return drr::createWith(builder, loc, {"tf.Transpose"}, {}, image,
                         drr::indices(builder, loc, order));
}

} // namespace

bool slidesOverPixels(Operation *op) {
  Sizes margins = readAxes(op, "explicit_paddings", 0, 2);
  return llvm::all_of(ArrayRef<StringRef>{"strides", "dilations", "ksize"},
                      [&](StringRef name) {
                        Sizes steps = readAxes(op, name, 1);
                        return steps[0] == 1 && steps[1] > 0 && steps[2] > 0 && steps[3] == 1;
                      }) &&
         *llvm::min_element(margins) >= 0 && margins[0] + margins[1] + margins[6] + margins[7] == 0;
}

int64_t countGroups(Operation *op, Value image, Value filter) {
  return drr::sizeAt(image, hasChannelsFirst(op) ? 1 : 3) /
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
  return drr::indices(builder, loc, ArrayRef(readAxes(op, attribute, 1)).slice(1, 2));
}

Value poolWindow(OpBuilder &builder, Location loc, Operation *op, Value like) {
  return empty(builder, loc, ArrayRef(readAxes(op, "ksize", 1)).slice(1, 2), elementOf(like));
}

Value withMargins(OpBuilder &builder, Location loc, Operation *op, Value image, Value window,
                  Value filler) {
  Slide rows(op, 1, image, window);
  Slide columns(op, 2, image, window);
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
    Slide slide(op, axis, image, window);
    // A margin that is wider than the window has windows that cover no pixel.
    int64_t cropped = std::max<int64_t>(slide.before - slide.reach + 1, 0);
    int64_t covered = ((places.sizes[axis] - 1) * slide.stride) + 1;
    before[axis] = slide.reach - 1 - slide.before + cropped;
    kept.offsets[axis] = builder.getIndexAttr(cropped);
    kept.sizes[axis] = drr::sizeAt(image, axis) + slide.reach - 1;
    whole[axis] = std::max(kept.sizes[axis] + cropped, before[axis] + covered);
    after[axis] = whole[axis] - before[axis] - covered;
    places.offsets[axis] = builder.getIndexAttr(before[axis]);
    places.strides[axis] = slide.stride;
  }
  Value zero = convert(builder, loc, number(builder, loc, "0"), elementOf(gradient));
  Value all = llvm::all_equal(places.strides)
                  ? pad(builder, loc, gradient, before, after, zero)
                  : places.insert(builder, loc, compute(builder, loc, whole, zero), gradient);
  return kept.extract(builder, loc, all);
}

Value pixelCounts(OpBuilder &builder, Location loc, Operation *op, Value image, Value pooled) {
  std::array<Sizes, 2> lengths;
  for (int64_t axis : {1, 2}) {
    int64_t size = drr::sizeAt(image, axis);
    Slide slide(op, axis, size, readAxes(op, "ksize", 1)[axis]);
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
