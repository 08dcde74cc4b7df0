// The forms of ops that OpenCV's importer reads rightly.

#include "Sizes.h"
#include "tfx/Dialect/Windows.h"

namespace mlir::tfx::drr {

bool linesUp(Value result) {
  Operation *op = result.getDefiningOp();
  if (op->getNumOperands() != 2)
    return llvm::none_of(op->getOperands(), isConstant) && rankOf(result) > 1 &&
           op->getNumOperands() > 2 && llvm::all_equal(op->getOperandTypes());
  Value data = op->getOperand(0);
  Value other = op->getOperand(1);
  if (isConstant(data))
    std::swap(data, other);
  Sizes sizes = getSizesOf(data);
  Sizes others = getSizesOf(other);
  Layout layout = layoutOf(data);
  if (!isConstant(other)) {
    if (rankOf(data) < 2 || rankOf(data) != rankOf(other))
      return false;
    // As in a squeeze-and-excitation block.
    auto gates = [](const Sizes &gate, const Sizes &image) {
      return gate == Sizes{image[0], 1, 1, image[3]};
    };
    return sizes == others ||
           (layout == Layout::Image && (gates(sizes, others) || gates(others, sizes)));
  }
  if (!typeOf(other).hasStaticShape() || (rankOf(data) >= 0 && others.size() > sizes.size()))
    return false;
  int64_t count = productOf(others);
  if (count != 1 && isAnyOf(op, {"AddN", "Sub"}))
    return false;
  if (count == 1)
    return rankOf(data) >= 0 || layout == Layout::Image || others.empty();
  // It lays a constant along the second axis of what it holds.
  if (rankOf(data) < 0)
    return layout == Layout::Image && others.back() == count;
  bool isChannelsFirst = isAnyOf(op, {"BiasAdd"}) && TF::DataFormat(op).hasChannelsFirst;
  size_t axis = layout == Layout::Plain ? 1 : sizes.size() - 1;
  if (isChannelsFirst)
    return layout == Layout::Plain;
  return sizes.size() > 1 && padToRank(others, sizes.size())[axis] == count &&
         (sizes[axis] == count || (sizes[axis] == kOpen && layout != Layout::Plain));
}

bool poolsAsItIs(Value result) {
  Operation *op = result.getDefiningOp();
  std::optional<SmallVector<int64_t>> axes = getIntegersOf(op->getOperand(1));
  if (!axes || layoutOf(op->getOperand(0)) != Layout::Image)
    return false;
  for (int64_t &axis : *axes)
    axis += axis < 0 ? 4 : 0;
  llvm::sort(*axes);
  return *axes == SmallVector<int64_t>{1, 2} || (axes->size() == 1 && axes->front() != 0);
}

bool joinsRightly(Value result) {
  Operation *op = result.getDefiningOp();
  bool hasAxisFirst = isAnyOf(op, {"Concat"});
  ValueRange parts = hasAxisFirst ? op->getOperands().drop_front() : op->getOperands().drop_back();
  if (llvm::none_of(parts, isConstant))
    return true;
  auto axis = getIntegersOf(hasAxisFirst ? op->getOperand(0) : op->getOperands().back());
  Sizes sizes = getSizesOf(result);
  int64_t rank = std::ssize(sizes);
  if (!axis || axis->size() != 1 || rank < 2 || rank > 4 || !dtypeOf(result).isF32() ||
      (rank == 4 && layoutOf(result) != Layout::Image))
    return false;
  // Where each part is one piece of the result, it has the part's layer write there, and a constant
  // has none.
  int64_t at = (axis->front() + rank) % rank;
  if (rank == 4 && at != 0) {
    std::rotate(sizes.begin() + 1, sizes.begin() + 3, sizes.end());
    at = at % 3 + 1;
  }
  return llvm::any_of(ArrayRef(sizes).take_front(at), [](int64_t size) { return size > 1; });
}

bool holdsPlaces(Value value) {
  while (isAnyOf(value.getDefiningOp(), {"Identity", "Reshape"}))
    value = value.getDefiningOp()->getOperand(0);
  return isAnyOf(value.getDefiningOp(), {"ArgMax", "ArgMin"});
}

bool stepsOverSomePixels(Value result) {
  Operation *op = result.getDefiningOp();
  SmallVector<int64_t> strides = getIntegersOf(op, "strides");
  Sizes window(getIntegersOf(op, "ksize"));
  if (op->getNumOperands() > 1)
    window = padToRank(getSizesOf(op->getOperand(1)), strides.size() + 1);
  return llvm::any_of(llvm::zip(strides, window), [](auto pair) {
    auto [stride, size] = pair;
    return stride > size;
  });
}

bool hasCrossedBounds(Value result) {
  auto bound = [&](unsigned index) {
    auto numbers = dyn_cast_or_null<DenseFPElementsAttr>(
        TF::getConstantTensor(result.getDefiningOp()->getOperand(index)));
    return numbers && numbers.isSplat() ? numbers.getSplatValue<FloatAttr>().getValueAsDouble()
                                        : NAN;
  };
  return bound(1) > bound(2);
}

bool searchesChannels(Value result) {
  Operation *op = result.getDefiningOp();
  SmallVector<int64_t> axis = getIntegersOf(op->getOperand(1)).value_or(SmallVector<int64_t>());
  if (layoutOf(op->getOperand(0)) == Layout::Image)
    return axis.size() == 1 && (axis[0] == 3 || axis[0] == -1);
  return rankOf(op->getOperand(0)) == 3 && axis.size() == 1 && axis[0] == 1;
}

bool padsOnlySides(Value paddings) {
  SmallVector<int64_t> pads = getIntegersOf(paddings).value_or(SmallVector<int64_t>());
  return pads.size() == 8 && pads[0] + pads[1] + pads[6] + pads[7] == 0;
}

bool isSimpleSlice(Value result) {
  Operation *op = result.getDefiningOp();
  Sizes sizes = getSizesOf(op->getOperand(0));
  auto begins = getIntegersOf(op->getOperand(1));
  auto ends = getIntegersOf(op->getOperand(2));
  auto strides = getIntegersOf(op->getOperand(3));
  if (!begins || !ends || !strides || begins->size() != sizes.size() ||
      ends->size() != sizes.size() || llvm::count(*strides, 1) != std::ssize(sizes) ||
      llvm::any_of(std::array{"ellipsis_mask", "new_axis_mask", "shrink_axis_mask"},
                   [&](StringRef mask) { return getIntegerOf(op, mask) != 0; }))
    return false;
  return llvm::all_of(llvm::enumerate(*begins, *ends, sizes), [&](auto entry) {
    auto [axis, begin, end, size] = entry;
    auto isMasked = [&, axis = axis](StringRef mask) {
      return (getIntegerOf(op, mask) >> axis & 1) != 0;
    };
    return (isMasked("begin_mask") ? begin == 0 : begin >= 0) &&
           (isMasked("end_mask") || size == kOpen || end <= size);
  });
}

bool isPartOfDilation(Value value) {
  Operation *first = findProducer(value, "tf.SpaceToBatchND");
  Operation *convolution = nullptr;
  if (first && value.hasOneUse())
    convolution = *value.user_begin();
  else if (Operation *last = findProducer(value, "tf.BatchToSpaceND"))
    convolution = last->getOperand(0).getDefiningOp();
  if (!isAnyOf(convolution, {"Conv2D", "DepthwiseConv2dNative"}))
    return false;
  first = findProducer(convolution->getOperand(0), "tf.SpaceToBatchND");
  Operation *last = findOnlyUser(convolution->getResult(0), "tf.BatchToSpaceND");
  if (!first || !last || !first->hasOneUse() || getTextOf(convolution, "padding") != "VALID" ||
      TF::DataFormat(convolution).hasChannelsFirst ||
      productOf(getIntegersOf(convolution, "strides")) != 1 ||
      productOf(getIntegersOf(convolution, "dilations")) != 1)
    return false;
  auto blocks = getIntegersOf(first->getOperand(1));
  auto pads = getIntegersOf(first->getOperand(2));
  auto crops = getIntegersOf(last->getOperand(2));
  if (!blocks || blocks->size() != 2 || blocks != getIntegersOf(last->getOperand(1)) || !pads ||
      !crops || pads->size() != 4 || crops->size() != 4)
    return false;
  // It pads each side as it is told to pad the first, and crops nothing.
  return llvm::all_of(std::array{0, 2}, [&](size_t at) {
    return (*crops)[at] == 0 && (*pads)[at + 1] - (*crops)[at + 1] == (*pads)[at];
  });
}

/// The operand of the binary `op` that is not `one`.
static Value getOtherOperand(Operation *op, Value one) {
  return op->getOperand(op->getOperand(0) == one ? 1 : 0);
}

bool isPartOfPRelu(Value negated) {
  Value input = negated.getDefiningOp()->getOperand(0);
  Operation *negative = findOnlyUser(negated, "tf.Relu");
  Operation *scaled = negative ? findOnlyUser(negative->getResult(0), "tf.Mul") : nullptr;
  Operation *sum = scaled ? findOnlyUser(scaled->getResult(0), "tf.AddV2") : nullptr;
  if (!sum || layoutOf(input) != Layout::Image)
    return false;
  Value slopes = getOtherOperand(scaled, negative->getResult(0));
  Operation *positive = findProducer(getOtherOperand(sum, scaled->getResult(0)), "tf.Relu");
  return positive && positive->hasOneUse() && positive->getOperand(0) == input &&
         TF::getConstantTensor(slopes) && slopes.hasOneUse() && linesUp(scaled->getResult(0));
}

bool isLeakyRelu(Value maximum) {
  Operation *op = maximum.getDefiningOp();
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    Operation *product = findProducer(operand, "tf.Mul");
    Value input = getOtherOperand(op, operand);
    if (!product || !operand.hasOneUse() || !llvm::is_contained(product->getOperands(), input))
      return false;
    auto slope = dyn_cast_or_null<DenseFPElementsAttr>(
        TF::getConstantTensor(getOtherOperand(product, input)));
    return slope && slope.size() == 1 && slope.getElementType().isF32() &&
           slope.getSplatValue<float>() <= 1;
  });
}

bool isPartOfUpsampling(Value value) {
  Operation *resize = value.getDefiningOp();
  for (int step = 0; step < 3 && isAnyOf(resize, {"Shape", "StridedSlice", "Mul"}); ++step)
    resize = resize->hasOneUse() ? *resize->user_begin() : nullptr;
  if (!isAnyOf(resize, {"ResizeBilinear", "ResizeNearestNeighbor"}))
    return false;
  Operation *scaled = findProducer(resize->getOperand(1), "tf.Mul");
  Operation *sides = scaled ? findProducer(scaled->getOperand(0), "tf.StridedSlice") : nullptr;
  Operation *shape = sides ? findProducer(sides->getOperand(0), "tf.Shape") : nullptr;
  if (!shape || !llvm::is_contained({resize, scaled, sides, shape}, value.getDefiningOp()))
    return false;
  auto is = [](Value constant, int64_t number) {
    return getIntegersOf(constant) == SmallVector<int64_t>{number};
  };
  auto factors = getIntegersOf(scaled->getOperand(1));
  return shape->getOperand(0) == resize->getOperand(0) && shape->hasOneUse() &&
         sides->hasOneUse() && scaled->hasOneUse() && factors && factors->size() == 2 &&
         is(sides->getOperand(1), 1) && is(sides->getOperand(2), 3) && is(sides->getOperand(3), 1);
}

bool knowsSomeInputs(Value value) {
  Block *block = value.getParentBlock();
  auto isKnown = [](Value input) {
    Sizes sizes = getSizesOf(input);
    bool mayLackBatch = layoutOf(input) == Layout::Image || layoutOf(input) == Layout::Volume;
    return !sizes.empty() && productOf(ArrayRef(sizes).drop_front(mayLackBatch ? 1 : 0)) != kOpen;
  };
  return !llvm::all_equal(llvm::map_range(block->getArguments(), isKnown));
}

} // namespace mlir::tfx::drr
