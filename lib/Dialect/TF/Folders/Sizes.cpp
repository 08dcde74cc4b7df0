// Folders of the ops that tell shapes and count.

#include "Dialect/TF/Shapes/Shaping.h"
#include "Folding.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace mlir::TF::folders {

ElementsAttr shape(Folding &folding) {
  return folding.fromIntegers(folding.query.shape(folding.result));
}

ElementsAttr size(Folding &folding) {
  return folding.fromIntegers(folding.query.shape(0).countElements());
}

ElementsAttr rank(Folding &folding) { return folding.fromIntegers(folding.query.shape(0).rank()); }

ElementsAttr range(Folding &folding) {
  int64_t start = folding.query.integer(0);
  int64_t step = folding.query.integer(2);
  if (start == kOpen || !folding.isWorthIt(false))
    return {};
  return folding.fromIntegers(llvm::map_to_vector(llvm::seq(folding.type.getNumElements()),
                                                  [&](int64_t at) { return start + (at * step); }));
}

ElementsAttr invertPermutation(Folding &folding) {
  Shape order = folding.query.integers(0);
  if (folding.type.getRank() != 1 || !order.isStatic() || !isPermutationVector(order))
    return {};
  return folding.fromIntegers(invertPermutationVector(order));
}

ElementsAttr broadcastGradientArgs(Folding &folding) {
  return folding.fromIntegers(shapes::findBroadcastAxes(folding.query)[folding.result]);
}

ElementsAttr concatOffset(Folding &folding) {
  ShapeQuery &query = folding.query;
  SmallVector<int64_t> offsets(std::min(folding.type.getNumElements(), kMaxRank));
  int64_t axis = query.axis(query.integer(0), std::ssize(offsets));
  for (size_t part = 0; part < folding.result && axis != kOpen; ++part)
    offsets[axis] = shapes::plus(offsets[axis], query.integers(part + 1, offsets.size())[axis]);
  return axis == kOpen ? nullptr : folding.fromIntegers(offsets);
}

ElementsAttr listLength(Folding &folding) {
  const auto &list = folding.query.operand(0).content;
  return list ? folding.fromIntegers(list->length) : nullptr;
}

ElementsAttr listElementShape(Folding &folding) {
  const Content &list = *folding.query.operand(0).content;
  return folding.fromIntegers(list.allowsAnyRank ? Shape{-1} : list.declared);
}

} // namespace mlir::TF::folders
