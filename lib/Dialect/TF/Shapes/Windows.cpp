#include "tfx/Dialect/Windows.h"

#include "Shaping.h"

namespace mlir::TF {

DataFormat::DataFormat(Attribute name) {
  StringRef letters = toText(name);
  hasChannelsFirst = letters.starts_with("NC");
  hasDepth = letters.contains('D');
  isVectorized = letters.contains("VECT");
}

int64_t DataFormat::getChannelAxis(int64_t rank) const {
  return hasChannelsFirst ? 1 : shapes::minus(rank, 1);
}

Window::Window(AttributeFinder attributes, size_t rank) : format(attributes("data_format")) {
  auto read = [&](StringRef name, size_t length, int64_t neutral, bool isNeeded) {
    Shape list = toNumbers(attributes(name));
    if (list.isRanked && list.size() == length)
      return list;
    isValid &= !isNeeded && !list.isRanked;
    return Shape(SmallVector<int64_t>(length, neutral));
  };
  sizes = read("ksize", rank, 1, /*isNeeded=*/false);
  strides = read("strides", rank, 1, /*isNeeded=*/true);
  dilations = read("dilations", rank, 1, /*isNeeded=*/false);
  StringRef padding = toText(attributes("padding"));
  margins = padding == "EXPLICIT" ? read("explicit_paddings", 2 * rank, 0, /*isNeeded=*/true)
                                  : Shape(SmallVector<int64_t>(2 * rank, 0));
  padsToSame = padding == "SAME";
  isValid &= llvm::all_of(strides, [](int64_t stride) { return stride > 0; });
}

Window::Window(Operation *op, size_t rank)
    : Window([op](StringRef name) { return op->getAttr(name); }, rank) {}

Slide Window::slide(size_t axis, int64_t size, int64_t extent) const {
  using shapes::minus;
  using shapes::plus;
  using shapes::times;
  assert(axis < strides.size() && "the window has no such axis");
  int64_t stride = strides[axis];
  int64_t reach = plus(times(minus(extent, 1), dilations[axis]), 1);
  // The places of a window that may start at any offset up to `last`.
  auto countUpTo = [&](int64_t last) {
    int64_t covered = plus(last, stride);
    return covered == kOpen || stride <= 0 ? kOpen : covered / stride;
  };
  if (!padsToSame) {
    int64_t before = margins[2 * axis];
    int64_t after = margins[(2 * axis) + 1];
    return {stride, reach, before, after, countUpTo(minus(plus(size, plus(before, after)), reach))};
  }
  int64_t count = countUpTo(minus(size, 1));
  int64_t missing = minus(plus(times(minus(count, 1), stride), reach), size);
  if (missing == kOpen)
    return {stride, reach, kOpen, kOpen, count};
  missing = std::max<int64_t>(missing, 0);
  return {stride, reach, missing / 2, missing - (missing / 2), count};
}

} // namespace mlir::TF
