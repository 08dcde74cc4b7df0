// A list becomes a tensor with a row for each item, and its length.

#include "ListLayouts.h"
#include "Transforms/Shapes/ShapeInference.h"
#include "Words.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "tfx/Dialect/TFArrayOps.h"
#include "tfx/Dialect/TFListOps.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_TENSORLISTSTOTENSORSPASS
#include "tfx/Passes.h.inc"

namespace lowering {
namespace {

class ListRewriter {
public:
  explicit ListRewriter(func::FuncOp function)
      : layouts(findListLayouts(function)), builder(function.getContext()), loc(function.getLoc()) {
    function.walk([&](TF::TensorListStackOp stack) {
      stackLengths[stack] = findStackLength(stack).value_or(0);
    });
    function.walk([&](Operation *op) {
      RankedTensorType layout = op->getNumResults() ? layouts.lookup(op->getResult(0)) : nullptr;
      if (layout && (isa<TF::TensorListPushBackOp, TF::TensorListPopBackOp>(op) ||
                     (!llvm::any_of(op->getOperands(), isList) && op->getNumRegions() == 0 &&
                      findLength(op->getResult(0)) != layout.getDimSize(0))))
        withSpareRows.insert(layout);
    });
  }

  /// Returns whether there was anything to do.
  bool run(Region &body) {
    rewrite(body);
    for (Operation *op : llvm::reverse(replaced))
      op->erase();
    return !layouts.empty();
  }

private:
  struct List {
    Value rows;
    /// An i32 scalar.
    Value length;
  };

  template <typename... Operands>
  Value make(StringRef name, Operands... operands) {
    return drr::createWith(builder, loc, {name}, {}, operands...);
  }
  Value int32(int64_t number) {
    auto type = RankedTensorType::get({}, builder.getI32Type());
    return TF::ConstOp::create(builder, loc,
                               DenseElementsAttr::get(type, static_cast<int32_t>(number)));
  }
  Value withItem(Value rows, Value index, Value item) {
    return make("tf.TensorScatterUpdate", rows,
                make("tf.Reshape", index, drr::indices(builder, loc, {1, 1})),
                make("tf.ExpandDims", item, int32(0)));
  }

  /// An index beyond the length becomes one that the tensor refuses too.
  Value toRow(List list, Value index) {
    index = make("tf.Reshape", index, drr::indices(builder, loc, {}));
    return withSpareRows.contains(list.rows.getType())
               ? make("tf.SelectV2", make("tf.Less", index, list.length), index, int32(-1))
               : index;
  }

  void rewrite(Region &region) {
    for (Operation &op : llvm::make_early_inc_range(region.getOps())) {
      auto isKnown = [&](Value value) { return layouts.contains(value); };
      if (op.getNumRegions() != 0 && llvm::any_of(op.getResults(), isKnown))
        rewriteSlots(&op);
      else if (op.getNumRegions() != 0)
        llvm::for_each(op.getRegions(), [&](Region &inner) { rewrite(inner); });
      else if (!isa<TF::YieldOp>(op) &&
               (llvm::any_of(op.getOperands(), isKnown) || llvm::any_of(op.getResults(), isKnown)))
        rewriteOp(&op);
    }
  }

  void rewriteOp(Operation *op) {
    builder.setInsertionPoint(op);
    loc = op->getLoc();
    List list = lists.lookup(op->getOperand(0));
    Value given;
    if (isa<TF::TensorListFromTensorOp, TF::TensorListReserveOp, TF::EmptyTensorListOp>(op)) {
      list = start(op);
    } else if (isa<TF::TensorListSetItemOp>(op)) {
      list.rows = withItem(list.rows, toRow(list, op->getOperand(1)), op->getOperand(2));
    } else if (isa<TF::TensorListPushBackOp>(op)) {
      list = {withItem(list.rows, list.length, op->getOperand(1)),
              make("tf.AddV2", list.length, int32(1))};
    } else if (isa<TF::TensorListPopBackOp>(op)) {
      list.length = make("tf.Sub", list.length, int32(1));
      given = drr::rowsOf(builder, loc, list.rows, list.length);
    } else if (isa<TF::TensorListGetItemOp>(op)) {
      given = drr::rowsOf(builder, loc, list.rows, toRow(list, op->getOperand(1)));
    } else if (isa<TF::TensorListStackOp>(op)) {
      Integers sizes = getConstants(shapeOf(builder, list.rows));
      bool isWhole = std::exchange(sizes[0], stackLengths[op]) == stackLengths[op];
      given = isWhole ? list.rows
                      : make("tf.Slice", list.rows,
                             drr::indices(builder, loc, Integers(sizes.size(), 0)),
                             drr::indices(builder, loc, sizes));
    } else if (isa<TF::TensorListLengthOp>(op)) {
      given = list.length;
    } else if (isa<TF::TensorListElementShapeOp>(op)) {
      Value sizes = drr::indices(builder, loc,
                                 getConstants(ArrayRef(shapeOf(builder, list.rows)).drop_front()));
      given = drr::convert(builder, loc, sizes, elementOf(op->getResult(0)));
    } else if (isa<TF::ZerosLikeOp>(op)) {
      list.rows = make("tf.ZerosLike", list.rows);
    } else {
      // AddN, or a copy.
      for (Value other : op->getOperands().drop_front())
        list.rows = make("tf.AddV2", list.rows, lists[other].rows);
    }
    if (given)
      op->getResults().back().replaceAllUsesWith(given);
    if (isList(op->getResult(0)))
      lists[op->getResult(0)] = list;
    replaced.push_back(op);
  }

  List start(Operation *op) {
    RankedTensorType layout = layouts[op->getResult(0)];
    int64_t length = findLength(op->getResult(0)).value_or(0);
    auto zeros = [&](int64_t rows) -> Value {
      Integers shape(layout.getShape());
      shape[0] = rows;
      RankedTensorType type = layout.clone(shape);
      return TF::ConstOp::create(builder, loc, cast<ElementsAttr>(builder.getZeroAttr(type)));
    };
    if (!isa<TF::TensorListFromTensorOp>(op))
      return {zeros(layout.getDimSize(0)), int32(length)};
    SmallVector<Value> parts = {op->getOperand(0)};
    if (length < layout.getDimSize(0))
      parts.push_back(zeros(layout.getDimSize(0) - length));
    return {drr::join(builder, loc, parts, int32(0)), int32(length)};
  }

  /// The rows take the list's place in a branch or a loop, and the lengths follow the other values.
  void rewriteSlots(Operation *op) {
    builder.setInsertionPoint(op);
    Type lengthType = RankedTensorType::get({}, builder.getI32Type());
    OperationState state(op->getLoc(), op->getName(), op->getOperands(), op->getResultTypes(),
                         op->getAttrDictionary().getValue());
    SmallVector<unsigned> slots;
    for (OpResult result : op->getResults()) {
      if (RankedTensorType layout = layouts.lookup(result)) {
        slots.push_back(result.getResultNumber());
        state.types[slots.back()] = layout;
        state.types.push_back(lengthType);
      }
    }
    for (Region &region : op->getRegions())
      state.addRegion()->takeBody(region);
    Operation *made = builder.create(state);

    auto pass = [&](Operation *user) {
      for (unsigned slot : slots) {
        List list = lists[user->getOperand(slot)];
        user->setOperand(slot, list.rows);
        user->insertOperands(user->getNumOperands(), list.length);
      }
    };
    bool isLoop = isa<TF::WhileRegionOp>(op);
    if (isLoop)
      pass(made);
    for (Region &region : made->getRegions()) {
      for (unsigned slot : isLoop ? ArrayRef(slots) : ArrayRef<unsigned>()) {
        BlockArgument rows = region.getArgument(slot);
        rows.setType(state.types[slot]);
        lists[rows] = {rows, region.addArgument(lengthType, op->getLoc())};
      }
      rewrite(region);
      if (!isLoop || region.getRegionNumber() == 1)
        pass(&region.front().back());
    }
    for (auto [index, slot] : llvm::enumerate(slots))
      lists[op->getResult(slot)] = {made->getResult(slot),
                                    made->getResult(op->getNumResults() + index)};
    for (auto [old, result] : llvm::zip(op->getResults(), made->getResults()))
      if (!layouts.contains(old))
        old.replaceAllUsesWith(result);
    replaced.push_back(op);
  }

  DenseMap<Value, RankedTensorType> layouts;
  /// The layouts of the lists that are not always as long as their tensors.
  DenseSet<Type> withSpareRows;
  DenseMap<Operation *, int64_t> stackLengths;
  DenseMap<Value, List> lists;
  SmallVector<Operation *> replaced;
  OpBuilder builder;
  Location loc;
};

} // namespace
} // namespace lowering

namespace {

struct TensorListsToTensors : impl::TensorListsToTensorsPassBase<TensorListsToTensors> {
  void runOnOperation() override {
    // The shape of one list's items may follow from the length of another.
    for (bool changed = true; std::exchange(changed, false);) {
      for (auto function : getOperation().getOps<func::FuncOp>())
        changed |= lowering::ListRewriter(function).run(function.getBody());
      if (changed && failed(shapes::inferShapes(getOperation(), /*dropsStaleShapes=*/false)))
        return signalPassFailure();
    }
  }
};

} // namespace
} // namespace mlir::tfx
