#include "Folding.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace mlir::TF::folders {

SmallVector<int64_t> getStrides(ArrayRef<int64_t> shape) {
  return llvm::is_contained(shape, 0) ? SmallVector<int64_t>(shape.size()) : computeStrides(shape);
}

static SmallVector<int64_t> getBroadcastStrides(ArrayRef<int64_t> own, size_t rank) {
  SmallVector<int64_t> strides(rank - own.size());
  for (auto [size, stride] : llvm::zip(own, getStrides(own)))
    strides.push_back(size == 1 ? 0 : stride);
  return strides;
}

Reader::Reader(ElementsAttr source, ArrayRef<int64_t> shape)
    : Reader(source, shape, getBroadcastStrides(source.getShapedType().getShape(), shape.size())) {}

Reader::Reader(ElementsAttr source, ArrayRef<int64_t> shape, ArrayRef<int64_t> strides,
               int64_t offset)
    : width(widthOf(source)), repeats(isSplat(source)), sizes{1}, steps{0} {
  auto dense = dyn_cast<DenseElementsAttr>(source);
  bytes = dense ? dense.getRawData() : cast<DenseResourceElementsAttr>(source).getData();
  if (source.getElementType().isInteger(1)) {
    auto booleans = dense.getValues<bool>();
    unpackedBooleans.assign(booleans.begin(), repeats ? booleans.begin() + 1 : booleans.end());
    bytes = unpackedBooleans;
  }
  // Axes that continue each other become one, so that runs are long.
  for (auto [size, stride] : llvm::zip(shape, strides)) {
    int64_t step = repeats ? 0 : stride;
    if (size == 1)
      continue;
    if (sizes.back() == 1 || steps.back() == size * step) {
      sizes.back() *= size;
      steps.back() = step;
    } else {
      sizes.push_back(size);
      steps.push_back(step);
    }
  }
  restartAt(offset);
}

void Reader::restartAt(int64_t element) {
  position.assign(sizes.size(), 0);
  offset = repeats ? 0 : element;
}

template <size_t width>
static void copyStrided(char *into, const char *from, int64_t count, int64_t step) {
  for (int64_t at = 0; at < count; ++at)
    std::memcpy(into + (at * width), from + (at * step * static_cast<int64_t>(width)), width);
}

char *Reader::read(char *into, int64_t count) {
  constexpr std::array kCopies = {copyStrided<1>, copyStrided<2>, copyStrided<4>, copyStrided<8>};
  while (count > 0) {
    int64_t run = std::min(count, sizes.back() - position.back());
    const char *from = bytes.data() + (offset * width);
    if (steps.back() == 1)
      std::memcpy(into, from, run * width);
    else
      kCopies[llvm::Log2_64(width)](into, from, run, steps.back());
    into += run * width;
    count -= run;
    position.back() += run;
    offset += run * steps.back();
    for (size_t axis = sizes.size() - 1; axis > 0 && position[axis] == sizes[axis]; --axis) {
      offset += steps[axis - 1] - (std::exchange(position[axis], 0) * steps[axis]);
      ++position[axis - 1];
    }
  }
  return into;
}

} // namespace mlir::TF::folders
