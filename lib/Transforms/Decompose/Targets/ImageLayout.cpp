// OpenCV holds an image with its channels second, and guesses from the ops around a tensor whether
// it is one. It believes a `data_format` on any node, which TensorFlow ignores where an op has
// none.

#include "Sizes.h"
#include "Transforms/Utils/Editing.h"
#include "mlir/IR/Iterators.h"
#include "tfx/Dialect/Windows.h"

namespace mlir::tfx::drr {

/// What the op says of its image.
static std::optional<Layout> findStatedLayout(Operation *op) {
  if (isAnyOf(op, {"Conv3D", "AvgPool3D", "MaxPool3D"}))
    return Layout::Volume;
  if (isAnyOf(op, {"Conv2D", "Conv2DBackpropInput", "DepthwiseConv2dNative", "AvgPool", "MaxPool",
                   "DepthToSpace", "SpaceToDepth"}))
    return TF::DataFormat(op).hasChannelsFirst ? Layout::Plain : Layout::Image;
  if (isAnyOf(op, {"ResizeBilinear", "ResizeNearestNeighbor", "LRN"}))
    return Layout::Image;
  return std::nullopt;
}

Layout layoutOf(Value value) {
  // The nearest convolution or pool decides. The limit keeps the passes linear.
  constexpr size_t kMaxValues = 64;
  int64_t rank = rankOf(value);
  if (rank >= 0 && rank != 4 && rank != 5)
    return Layout::Plain;
  SetVector<Value> alike;
  alike.insert(value);
  for (size_t next = 0; next < std::min(alike.size(), kMaxValues); ++next) {
    SmallVector<Operation *> ops(alike[next].getUsers());
    if (Operation *producer = alike[next].getDefiningOp())
      ops.insert(ops.begin(), producer);
    for (Operation *op : ops) {
      if (std::optional<Layout> stated = findStatedLayout(op))
        return *stated;
      if (op->getNumResults() == 0 || isAnyOf(op, {"Reshape", "Transpose", "Shape"}))
        continue;
      auto join = [&](Value other) {
        if (isa<TensorType>(other.getType()) && !other.getDefiningOp<TF::ConstOp>() &&
            (rankOf(other) < 0 || rankOf(other) == rank || (rank < 0 && rankOf(other) == 4)))
          alike.insert(other);
      };
      llvm::for_each(op->getOperands(), join);
      llvm::for_each(op->getResults(), join);
    }
  }
  return rank < 0 ? Layout::Unknown : rank == 4 ? Layout::Image : Layout::Plain;
}

static const SmallVector<int64_t> &getOrderTo(Layout layout) {
  static const SmallVector<int64_t> toImage = {0, 2, 3, 1};
  static const SmallVector<int64_t> toPlain = {0, 3, 1, 2};
  return layout == Layout::Image ? toImage : toPlain;
}

bool onlyChangesLayout(Value transposed) {
  Operation *op = transposed.getDefiningOp();
  Layout from = layoutOf(op->getOperand(0));
  Layout to = layoutOf(transposed);
  return from != to && from != Layout::Unknown &&
         getIntegersOf(op->getOperand(1)) == getOrderTo(to);
}

namespace {

class ImageLayout {
public:
  explicit ImageLayout(func::FuncOp function) : function(function), builder(function) {}

  void run() {
    dropUnusedInputs();
    function.walk([&](Operation *op) {
      for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
        if (isa<TensorType>(value.getType()) && !value.getDefiningOp<TF::ConstOp>() &&
            !layouts.contains(value))
          layouts[value] = layoutOf(value);
    });
    for (Value argument : function.getArguments())
      tell(argument);
    SmallVector<Operation *> ops;
    function.walk([&](Operation *op) { ops.push_back(op); });
    connectInputs();
    for (Operation *op : llvm::drop_end(ops))
      visit(op);
    function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
      if (isAnyOf(op, {"Const", "Reshape"}) && op->use_empty())
        op->erase();
    });
  }

private:
  Layout get(Value value) const { return layouts.lookup_or(value, Layout::Plain); }

  /// It counts its inputs by the layers that take them, and then can neither be given nor spared
  /// one.
  void dropUnusedInputs() {
    BitVector unused;
    for (BlockArgument input : function.getArguments())
      unused.push_back(input.use_empty() && !tf_type::isHandle(input.getType()));
    if (!unused.all())
      eraseArguments(function, unused);
  }

  Value make(StringRef name, ValueRange operands, ArrayRef<int64_t> sizes, Layout layout) {
    Value made = makeOp(builder, loc, name, operands, operands[0], sizes);
    layouts[made] = layout;
    return made;
  }

  void tell(Value value) {
    constexpr std::array kNames = {"NCHW", "NHWC", "NDHWC"};
    if (get(value) == Layout::Unknown)
      return;
    StringAttr name = builder.getStringAttr(kNames[static_cast<size_t>(get(value))]);
    Operation *op = value.getDefiningOp();
    if (op && !findAttribute(op, "data_format"))
      op->setAttr("data_format", name);
    else if (!op && value.getParentBlock() == &function.front())
      function.setArgAttr(cast<BlockArgument>(value).getArgNumber(), "tf.data_format", name);
  }

  /// A copy that it keeps as a layer. It would drop an Identity.
  Value separate(Value value) {
    if (dtypeOf(value).isInteger()) {
      Sizes sizes = getSizesOf(value);
      return make("tf.Slice",
                  {value, makeInt32s(builder, loc, Sizes(sizes.size(), 0)),
                   makeInt32s(builder, loc, Sizes(sizes.size(), -1))},
                  sizes, get(value));
    }
    return multiply(value, constant(builder, loc, builder.getI64IntegerAttr(1), value));
  }

  Value multiply(Value value, Value factor) {
    Type type = value.getType();
    Value product =
        builder.create(OperationState(loc, "tf.Mul", {value, factor}, type, {}))->getResult(0);
    layouts[product] = get(value);
    return product;
  }

  /// `value`, from a node that it takes the layout of rightly.
  Value withLayout(Value value) {
    // It works out the layout after these by itself.
    if (isAnyOf(value.getDefiningOp(), {"Reshape", "Transpose"}) && rankOf(value) > 2)
      value = separate(value);
    tell(value);
    // These may become a part of the Mul before them.
    if (isAnyOf(value.getDefiningOp(), {"AddV2", "Maximum"}))
      for (Value operand : value.getDefiningOp()->getOperands())
        if (findProducer(operand, "tf.Mul"))
          tell(operand);
    return value;
  }

  Value reshape(Value value, ArrayRef<int64_t> sizes, Layout layout) {
    return make("tf.Reshape", {value, makeInt32s(builder, loc, sizes)}, sizes, layout);
  }

  Value changeLayout(Value value, Layout layout) {
    Sizes sizes = getSizesOf(value);
    const SmallVector<int64_t> &order = getOrderTo(layout);
    auto moved = llvm::map_to_vector(
        order, [&](int64_t axis) { return sizes.empty() ? kOpen : sizes[axis]; });
    return make("tf.Transpose", {withLayout(value), makeInt32s(builder, loc, order)}, moved,
                layout);
  }

  /// It takes any four sizes for those of an image if the first two may be 1.
  static bool isTakenForGate(ArrayRef<int64_t> sizes) {
    return llvm::all_of(sizes.take_front(2),
                        [](int64_t size) { return size == 1 || size == kOpen; });
  }

  Value reshapeSafely(Value value, const Sizes &sizes, Layout layout) {
    bool isGate = sizes.size() == 4 && isTakenForGate(sizes);
    // Only from an image does it put the channels of the result in their place.
    if (layout == Layout::Image && !isGate) {
      if (get(value) != Layout::Image)
        value = reshapeSafely(value, {1, 1, 1, kOpen}, layout);
      return reshape(withLayout(value), sizes, layout);
    }
    if (sizes.size() == 2)
      return reshape(withLayout(value), sizes, layout);
    if (get(value) == Layout::Image)
      value = reshapeSafely(value, {1, kOpen}, Layout::Plain);
    if (sizes.empty()) {
      Value squeezed = make("tf.Squeeze", reshapeSafely(value, {1, 1}, layout), {}, layout);
      squeezed.getDefiningOp()->setAttr("squeeze_dims", builder.getI64ArrayAttr({0, 1}));
      return squeezed;
    }
    int64_t pixels = sizes.size() == 4 ? productOf({sizes[1], sizes[2]}) : 0;
    if (sizes.size() != 4 || (layout == Layout::Image && (pixels == 1 || sizes[3] == 1)))
      return reshape(withLayout(value), sizes, layout);
    if (layout == Layout::Plain && isGate)
      return changeLayout(
          reshapeSafely(value, {sizes[0], sizes[2], sizes[3], sizes[1]}, Layout::Image), layout);
    if (layout == Layout::Plain)
      return reshape(withLayout(reshapeSafely(value, {1, 1, kOpen}, layout)), sizes, layout);
    Value rows = reshapeSafely(value, {sizes[0], pixels, sizes[3]}, Layout::Plain);
    Value planes = make("tf.Transpose", {rows, makeInt32s(builder, loc, {0, 2, 1})},
                        {sizes[0], sizes[3], pixels}, Layout::Plain);
    return changeLayout(
        reshape(withLayout(planes), {sizes[0], sizes[3], sizes[1], sizes[2]}, Layout::Plain),
        layout);
  }

  void replace(Value old, Value made) {
    made.setType(old.getType());
    made.setLoc(old.getLoc());
    old.replaceAllUsesWith(made);
  }

  void visitReshape(Operation *op) {
    Value result = op->getResult(0);
    if (!TF::getConstantTensor(op->getOperand(1)) || !hasKnownSizes(result))
      return;
    // The last of a chain does for all.
    Value source = sources.lookup_or(op->getOperand(0), op->getOperand(0));
    if (llvm::all_of(result.getUsers(), [](Operation *user) {
          return isAnyOf(user, {"Reshape"}) && TF::getConstantTensor(user->getOperand(1)) &&
                 hasKnownSizes(user->getResult(0));
        })) {
      sources[result] = source;
      return;
    }
    Value made = reshapeSafely(source, getSizesOf(result), get(result));
    replace(result, made);
    sources[made] = source;
  }

  /// It reads only i32, and counts no axis from the end.
  void narrowConstants(Operation *op) {
    MutableArrayRef<OpOperand> uses = op->getOpOperands();
    uses = isAnyOf(op, {"Concat"})     ? uses.take_front()
           : isAnyOf(op, {"ConcatV2"}) ? uses.take_back()
                                       : uses.drop_front();
    if (!isAnyOf(op, {"ArgMax", "ArgMin", "BatchToSpaceND", "Concat", "ConcatV2", "Max", "Mean",
                      "MirrorPad", "Pad", "Slice", "SpaceToBatchND", "StridedSlice", "Sum",
                      "Transpose"}) ||
        !llvm::all_of(uses, [](OpOperand &use) { return getIntegersOf(use.get()).has_value(); }))
      return;
    for (OpOperand &use : uses) {
      SmallVector<int64_t> numbers = getIntegersOf(use.get()).value_or(SmallVector<int64_t>());
      bool isReduction = isAnyOf(op, {"Max", "Mean", "Sum"});
      if (isReduction || isAnyOf(op, {"ArgMax", "ArgMin", "Concat", "ConcatV2"})) {
        Value data = op->getOperand(isAnyOf(op, {"Concat"}) ? 1 : 0);
        for (int64_t &axis : numbers)
          axis += axis >= 0                    ? 0
                  : get(data) == Layout::Image ? 4
                                               : std::max<int64_t>(rankOf(data), 0);
        llvm::sort(numbers);
      }
      for (int64_t &number : numbers)
        number = std::clamp<int64_t>(number, INT32_MIN, INT32_MAX);
      use.set(makeInt32s(builder, use.get().getLoc(), numbers,
                         isReduction ? Sizes{std::ssize(numbers)} : getSizesOf(use.get())));
    }
  }

  /// It frees or changes a weight as it reads it, and can share one only among layers of a kind.
  void separateWeights(Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (auto weight = use.get().getDefiningOp<TF::ConstOp>())
        if (llvm::any_of(weight->getUsers(),
                         [&](Operation *user) { return user->getName() != op->getName(); }))
          use.set(builder.clone(*weight)->getResult(0));
  }

  /// It leaves a Pad to the next convolution, whatever else that or the Pad has to do.
  void guardConvolution(Operation *op) {
    Operation *pad = findProducer(op->getOperand(0), "tf.Pad");
    if (pad && (!padsOnlySides(pad->getOperand(1)) || !pad->hasOneUse() ||
                getTextOf(op, "padding") != "VALID"))
      op->setOperand(0, separate(op->getOperand(0)));
  }

  static bool isVector(Value value) {
    ElementsAttr numbers = TF::getConstantTensor(value);
    return numbers && numbers.size() > 1;
  }

  /// It takes any sum after a product with weights for the bias of that, and adds a vector rightly
  /// only as such a bias.
  void guardSum(Operation *op) {
    auto isNegated = [](Value value) {
      Operation *relu = findProducer(value, "tf.Relu");
      return relu && findProducer(relu->getOperand(0), "tf.Neg") &&
             isPartOfPRelu(relu->getOperand(0));
    };
    if (isVector(op->getOperand(0)))
      op->setOperands({op->getOperand(1), op->getOperand(0)});
    for (OpOperand &use : op->getOpOperands()) {
      Value value = use.get();
      Value other = op->getOperand(1 - use.getOperandNumber());
      Operation *product = value.getDefiningOp();
      bool takesBias =
          isAnyOf(product, {"MatMul"}) ||
          (isAnyOf(product, {"Mul"}) && llvm::any_of(product->getOperands(), isVector) &&
           llvm::none_of(product->getOperands(), isNegated));
      if (isVector(other) &&
          !(takesBias && value.hasOneUse() && llvm::any_of(product->getOperands(), isVector))) {
        auto type = cast<ShapedType>(TF::getConstantTensor(other).getType());
        auto ones = DenseElementsAttr::get(type, builder.getOneAttr(type.getElementType()));
        use.set(multiply(value, TF::ConstOp::create(builder, loc, ones)));
      } else if (takesBias && !isVector(other)) {
        use.set(separate(value));
      }
    }
  }

  /// At a product of two tensors it works out the shapes, and fails if an input has no layer yet.
  void connectInputs() {
    auto mayComeFirst = [&](Operation &op) {
      return isAnyOf(&op, {"Mul", "RealDiv"}) && llvm::none_of(op.getOperands(), isConstant) &&
             (function.getNumArguments() > 1 ||
              llvm::all_of(op.getOperands(), llvm::IsaPred<BlockArgument>));
    };
    if (llvm::none_of(function.getOps(), mayComeFirst))
      return;
    builder.setInsertionPointToStart(&function.front());
    for (Value input : function.getArguments()) {
      if (input.use_empty() || !isa<FloatType>(dtypeOf(input)))
        continue;
      Value copy = separate(input);
      input.replaceAllUsesExcept(copy, copy.getDefiningOp());
    }
  }

  void visit(Operation *op) {
    builder.setInsertionPoint(op);
    loc = op->getLoc();
    if (isAnyOf(op, {"Reshape"}))
      return visitReshape(op);
    // A result needs a layer of its own.
    if (isa<func::ReturnOp>(op))
      for (OpOperand &use : op->getOpOperands())
        if (isa<BlockArgument>(use.get()) &&
            (dtypeOf(use.get()).isF32() || dtypeOf(use.get()).isF16()))
          use.set(separate(use.get()));
    if (op->getNumOperands() == 0 || op->getNumResults() == 0)
      return;
    Value first = op->getOperand(0);
    Value result = op->getResult(0);
    if (isAnyOf(op, {"ArgMax", "ArgMin"}) && get(first) == Layout::Image) {
      op->setOperand(0, changeLayout(first, Layout::Plain));
      op->setOperand(1, makeInt32s(builder, loc, 1, {}));
    }
    narrowConstants(op);
    separateWeights(op);
    if (isAnyOf(op, {"Concat", "ConcatV2", "Slice", "StridedSlice"}))
      tell(result);
    else if (isAnyOf(op, {"Transpose"}) && sizeAt(op->getOperand(1), 0) == 4)
      op->setOperand(0, withLayout(first));
    else if (isAnyOf(op, {"Softmax"}))
      op->setAttr("axis", builder.getI64IntegerAttr(get(first) == Layout::Plain
                                                        ? std::max<int64_t>(rankOf(first), 0) - 1
                                                        : 1));
    else if (isAnyOf(op, {"DepthToSpace", "SpaceToDepth"}))
      op->setAttr("blocksize", op->getAttr("block_size"));
    else if (isAnyOf(op, {"Conv2D", "DepthwiseConv2dNative"}))
      guardConvolution(op);
    else if (isAnyOf(op, {"AddV2"}) && isa<FloatType>(dtypeOf(result)))
      guardSum(op);
  }

  func::FuncOp function;
  OpBuilder builder;
  Location loc = builder.getUnknownLoc();
  /// As they were found before any change, which could hide the ops that told them.
  DenseMap<Value, Layout> layouts;
  /// For a Reshape's result, what the chain of those starts at.
  DenseMap<Value, Value> sources;
};

} // namespace

void layOutForOpenCV(Operation *module) {
  module->walk([](func::FuncOp function) {
    if (function.isPublic() && !function.isExternal())
      ImageLayout(function).run();
  });
}

} // namespace mlir::tfx::drr
