#include "Editing.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

/// A list that is shorter than `erased` describes the first values.
template <typename T>
static SmallVector<T> without(ArrayRef<T> list, const BitVector &erased) {
  SmallVector<T> kept;
  for (auto [index, entry] : llvm::enumerate(list))
    if (index >= erased.size() || !erased[index])
      kept.push_back(entry);
  return kept;
}

static void eraseFromLists(Operation *op, ArrayRef<StringRef> names, const BitVector &erased) {
  for (StringRef name : names)
    if (auto list = op->getAttrOfType<ArrayAttr>(name))
      op->setAttr(name, ArrayAttr::get(op->getContext(), without(list.getValue(), erased)));
}

/// For each position, and for the end, how many positions before it stay.
static SmallVector<int32_t> countKept(const BitVector &erased) {
  SmallVector<int32_t> kept = {0};
  for (unsigned index = 0; index < erased.size(); ++index)
    kept.push_back(kept.back() + (erased[index] ? 0 : 1));
  return kept;
}

/// These only repeat the operand types.
static void dropOperandTypes(Operation *op) {
  for (StringRef name : {"T", "Tin", "Tcaptured"})
    op->removeDiscardableAttr(name);
}

void eraseOperands(Operation *op, const BitVector &erased) {
  if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    for (unsigned successor : llvm::reverse(llvm::seq(op->getNumSuccessors()))) {
      SuccessorOperands passed = branch.getSuccessorOperands(successor);
      for (unsigned index : llvm::reverse(llvm::seq(passed.size())))
        if (!passed.isOperandProduced(index) && erased[passed.getOperandIndex(index)])
          passed.erase(index);
    }
    return;
  }

  Builder builder(op);
  SmallVector<int32_t> kept = countKept(erased);
  if (op->hasTrait<OpTrait::AttrSizedOperandSegments>()) {
    SmallVector<int32_t> sizes(
        op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes").asArrayRef());
    int32_t end = 0;
    for (int32_t &size : sizes) {
      int32_t begin = std::exchange(end, end + size);
      size = kept[end] - kept[begin];
    }
    op->setAttr("operandSegmentSizes", builder.getDenseI32ArrayAttr(sizes));
  }
  if (auto positions = op->getAttrOfType<ArrayAttr>("_read_only_resource_inputs")) {
    SmallVector<int64_t> moved;
    for (Attribute entry : positions)
      if (auto position = dyn_cast<IntegerAttr>(entry))
        if (uint64_t index = position.getValue().getLimitedValue();
            index < erased.size() && !erased[index])
          moved.push_back(kept[index]);
    op->setAttr("_read_only_resource_inputs", builder.getI64ArrayAttr(moved));
  }
  eraseFromLists(op, {"arg_attrs", "input_sharding_configuration"}, erased);
  dropOperandTypes(op);
  op->eraseOperands(erased);
}

Operation *eraseResults(Operation *op, const BitVector &erased) {
  eraseFromLists(op,
                 {"Tout", "output_shapes", "_output_shapes", "_xla_inferred_shapes", "res_attrs",
                  "output_sharding_configuration"},
                 erased);
  if (auto count = op->getAttrOfType<IntegerAttr>("_num_original_outputs")) {
    int32_t kept = countKept(erased)[count.getValue().getLimitedValue(erased.size())];
    op->setAttr("_num_original_outputs", Builder(op).getI64IntegerAttr(kept));
  }
  return IRRewriter(op).eraseOpResults(op, erased);
}

void eraseArguments(func::FuncOp function, const BitVector &erased) {
  if (erased.none())
    return;
  eraseFromLists(function, {"tf._input_shapes"}, erased);
  if (auto inputs = tf_saved_model::getEntryNames(function, "inputs"); !inputs.empty()) {
    NamedAttrList entry(function->getAttrOfType<DictionaryAttr>(tf_saved_model::kEntryFunction));
    entry.set("inputs", StringAttr::get(function.getContext(),
                                        llvm::join(without<StringRef>(inputs, erased), ",")));
    function->setAttr(tf_saved_model::kEntryFunction, entry.getDictionary(function.getContext()));
  }
  // This fails only for function types that cannot be rebuilt, and func's always can.
  (void)function.eraseArguments(erased);
}

/// Extends each of these lists of shapes that describes all `count` values so far.
static void appendShapes(Operation *op, ArrayRef<StringRef> names, size_t count, TypeRange types) {
  for (StringRef name : names) {
    auto list = op->getAttrOfType<ArrayAttr>(name);
    if (!list || list.size() != count)
      continue;
    SmallVector<Attribute> shapes(list.getValue());
    for (Type type : types) {
      auto ranked = dyn_cast<RankedTensorType>(type);
      shapes.push_back(tf_type::ShapeAttr::get(
          op->getContext(), ranked ? ranked.getShape() : ArrayRef<int64_t>(), !ranked));
    }
    op->setAttr(name, ArrayAttr::get(op->getContext(), shapes));
  }
}

ValueRange appendArguments(func::FuncOp function, TypeRange types) {
  unsigned count = function.getNumArguments();
  appendShapes(function, {"tf._input_shapes"}, count, types);
  (void)function.insertArguments(SmallVector<unsigned>(types.size(), count), types, {},
                                 SmallVector<Location>(types.size(), function.getLoc()));
  return function.getArguments().drop_front(count);
}

void appendReturned(func::FuncOp function, ValueRange values) {
  appendOperands(&function.front().back(), values);
  (void)function.insertResults(SmallVector<unsigned>(values.size(), function.getNumResults()),
                               values.getTypes(), {});
}

void appendOperands(Operation *op, ValueRange values) {
  dropOperandTypes(op);
  op->removeAttr("arg_attrs");
  op->insertOperands(op->getNumOperands(), values);
}

Operation *appendResults(Operation *op, TypeRange types) {
  appendShapes(op, {"output_shapes", "_output_shapes", "_xla_inferred_shapes"}, op->getNumResults(),
               types);
  OperationState state(op->getLoc(), op->getName(), op->getOperands(), op->getResultTypes(),
                       op->getAttrs());
  state.addTypes(types);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *longer = OpBuilder(op).create(state);
  op->replaceAllUsesWith(longer->getResults().take_front(op->getNumResults()));
  op->erase();
  return longer;
}

Value castIfNeeded(OpBuilder &builder, Location loc, Value value, Type type) {
  if (value.getType() == type)
    return value;
  return TF::CastOp::create(builder, loc, type, value, builder.getBoolAttr(false));
}

} // namespace mlir::tfx
