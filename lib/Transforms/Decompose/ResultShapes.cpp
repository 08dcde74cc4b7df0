// The shapes of new ops that take axes or sizes as operands. Operands that do not fit the op give
// no shape, and are left to the verifier or the kernel.

#include "ValueTracker.h"
#include "mlir/IR/Operation.h"
#include "tfx/Dialect/TFType.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace mlir::tfx {
namespace {

using Sizes = SmallVector<int64_t>;
using Shape = std::optional<Sizes>;
constexpr int64_t kDynamic = ShapedType::kDynamic;

struct Rules {
  Operation *op;
  ValueTracker &tracker;

  Shape shapeOf(unsigned operand) const {
    auto type = dyn_cast<RankedTensorType>(op->getOperand(operand).getType());
    return type ? Shape(Sizes(type.getShape())) : std::nullopt;
  }

  Shape valuesOf(unsigned operand) const {
    constexpr int64_t kLongest = 256;
    DenseIntElementsAttr constant = tracker.findIntegers(op->getOperand(operand));
    if (!constant || constant.size() > kLongest)
      return std::nullopt;
    return Sizes(llvm::map_range(constant, [](const APInt &i) { return i.getSExtValue(); }));
  }

  std::optional<int64_t> valueOf(unsigned operand) const {
    Shape values = valuesOf(operand);
    return values && values->size() == 1 ? std::optional(values->front()) : std::nullopt;
  }

  bool isSet(StringRef name) const {
    auto flag = op->getAttrOfType<BoolAttr>(name);
    return flag && flag.getValue();
  }

  static std::optional<int64_t> toAxis(std::optional<int64_t> axis, int64_t rank) {
    if (!axis || *axis < -rank || *axis >= rank)
      return std::nullopt;
    return *axis < 0 ? *axis + rank : *axis;
  }

  static std::optional<int64_t> countElements(ArrayRef<int64_t> sizes) {
    std::optional<int64_t> count = 1;
    for (int64_t size : sizes)
      count = count && size >= 0 ? llvm::checkedMul(*count, size) : std::nullopt;
    return count;
  }

  Shape broadcastTo() const { return valuesOf(1); }

  Shape reshape() const {
    Shape shape = valuesOf(1);
    if (!shape || llvm::count(*shape, -1) != 1)
      return shape;
    int64_t &rest = *llvm::find(*shape, -1) = 1;
    std::optional<int64_t> given = countElements(*shape);
    Shape input = shapeOf(0);
    std::optional<int64_t> total = input ? countElements(*input) : std::nullopt;
    rest = total && given && *given > 0 ? *total / *given : kDynamic;
    return shape;
  }

  Shape expandDims() const {
    Shape shape = shapeOf(0);
    auto axis = shape ? toAxis(valueOf(1), std::ssize(*shape) + 1) : std::nullopt;
    if (!shape || !axis)
      return std::nullopt;
    shape->insert(shape->begin() + *axis, 1);
    return shape;
  }

  Shape transpose() const {
    Shape input = shapeOf(0);
    Shape order = valuesOf(1);
    if (!input || !order)
      return std::nullopt;
    Sizes shape;
    for (int64_t from : *order) {
      auto axis = toAxis(from, std::ssize(*input));
      if (!axis)
        return std::nullopt;
      shape.push_back((*input)[*axis]);
    }
    return shape;
  }

  Shape reduce() const {
    Shape input = shapeOf(0);
    Shape axes = valuesOf(1);
    if (!input || !axes)
      return std::nullopt;
    Sizes shape;
    int64_t rank = std::ssize(*input);
    for (int64_t axis : llvm::seq(rank)) {
      if (!llvm::is_contained(*axes, axis) && !llvm::is_contained(*axes, axis - rank))
        shape.push_back((*input)[axis]);
      else if (isSet("keep_dims"))
        shape.push_back(1);
    }
    return shape;
  }

  Shape gather() const {
    Shape shape = shapeOf(0);
    Shape indices = shapeOf(1);
    auto axis = shape ? toAxis(valueOf(2), std::ssize(*shape)) : std::nullopt;
    auto attribute = op->getAttrOfType<IntegerAttr>("batch_dims");
    int64_t batch = attribute ? attribute.getInt() : 0;
    if (!shape || !axis || !indices || batch < 0 || batch > std::ssize(*indices))
      return std::nullopt;
    shape->insert(shape->erase(shape->begin() + *axis), indices->begin() + batch, indices->end());
    return shape;
  }

  Shape concat() const {
    unsigned parts = op->getNumOperands() - 1;
    Shape shape = shapeOf(0);
    auto axis = shape ? toAxis(valueOf(parts), std::ssize(*shape)) : std::nullopt;
    if (!shape || !axis)
      return std::nullopt;
    int64_t &length = (*shape)[*axis];
    for (unsigned part = 1; part < parts; ++part) {
      Shape next = shapeOf(part);
      bool isKnown = next && next->size() == shape->size() && (*next)[*axis] >= 0 && length >= 0;
      length = isKnown ? llvm::checkedAdd(length, (*next)[*axis]).value_or(kDynamic) : kDynamic;
    }
    return shape;
  }

  Shape slice() const {
    Shape input = shapeOf(0);
    Shape begins = valuesOf(1);
    Shape shape = valuesOf(2);
    if (!input || !begins || !shape || input->size() != shape->size() ||
        begins->size() != shape->size())
      return std::nullopt;
    for (auto [size, whole, begin] : llvm::zip(*shape, *input, *begins))
      if (size == -1)
        size = whole >= 0 && begin >= 0 ? whole - begin : kDynamic;
    return shape;
  }

  Shape range() const {
    std::optional<int64_t> limit = valueOf(1);
    return Sizes{valueOf(0) == 0 && valueOf(2) == 1 && limit ? *limit : kDynamic};
  }

  Shape segments() const {
    Shape data = shapeOf(0);
    Shape ids = shapeOf(1);
    if (!data || !ids || ids->size() > data->size())
      return std::nullopt;
    Sizes shape = {valueOf(2).value_or(kDynamic)};
    shape.append(data->begin() + ids->size(), data->end());
    return shape;
  }

  Shape matMul() const {
    Shape lhs = shapeOf(0);
    Shape rhs = shapeOf(1);
    if (!lhs || !rhs || lhs->size() != 2 || rhs->size() != 2)
      return std::nullopt;
    return Sizes{(*lhs)[isSet("transpose_a") ? 1 : 0], (*rhs)[isSet("transpose_b") ? 0 : 1]};
  }
};

} // namespace

TensorType inferShapedType(Operation *op, ValueTracker &tracker) {
  auto type = op->getNumResults() == 1 ? dyn_cast<TensorType>(op->getResultTypes()[0]) : nullptr;
  if (!type || type.hasStaticShape())
    return {};
  auto rule = llvm::StringSwitch<Shape (Rules::*)() const>(op->getName().getStringRef())
                  .Case("tf.BroadcastTo", &Rules::broadcastTo)
                  .Case("tf.ConcatV2", &Rules::concat)
                  .Case("tf.ExpandDims", &Rules::expandDims)
                  .Case("tf.GatherV2", &Rules::gather)
                  .Case("tf.MatMul", &Rules::matMul)
                  .Case("tf.Range", &Rules::range)
                  .Case("tf.Reshape", &Rules::reshape)
                  .Case("tf.Slice", &Rules::slice)
                  .Case("tf.Transpose", &Rules::transpose)
                  .Cases({"tf.All", "tf.Any", "tf.Max", "tf.Mean", "tf.Min", "tf.Prod", "tf.Sum"},
                         &Rules::reduce)
                  .StartsWith("tf.UnsortedSegment", &Rules::segments)
                  .Default(nullptr);
  Shape shape = rule ? (Rules{op, tracker}.*rule)() : std::nullopt;
  if (!shape || llvm::any_of(*shape, [](int64_t size) { return size < 0 && size != kDynamic; }))
    return {};
  return type.clone(*shape);
}

} // namespace mlir::tfx
