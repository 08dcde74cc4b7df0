#include "TracedSizes.h"

#include "InputShapes.h"
#include "tfx/Analysis/HandleFlow.h"
#include "tfx/Conversion/Nodes.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFShapes.h"
#include "llvm/Support/Regex.h"

namespace mlir::tfx {
namespace {

using TF::Shape;
using ShapesByLocation = llvm::MapVector<Location, SmallVector<Shape, 1>>;

/// A shape that some tensor had, and what it still has of that.
using Change = std::pair<Shape, Shape>;

ShapesByLocation findShapes(ModuleOp module) {
  ShapesByLocation shapes;
  module.walk([&](Operation *op) {
    for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
      if (Shape shape = Shape::of(value.getType());
          !llvm::is_contained(shapes[value.getLoc()], shape))
        shapes[value.getLoc()].push_back(shape);
  });
  return shapes;
}

SmallVector<Change, 0> findChanges(ModuleOp before, ModuleOp after) {
  ShapesByLocation old = findShapes(before);
  SmallVector<Change, 0> changes;
  for (const auto &[location, shapes] : findShapes(after)) {
    for (const Shape &shape : shapes) {
      for (const Shape &earlier : old[location]) {
        Change change(earlier, earlier);
        change.second.widen(shape);
        if (earlier.isStatic() && earlier.rank() == shape.rank() &&
            !llvm::is_contained(old[location], shape) && !llvm::is_contained(changes, change))
          changes.push_back(change);
      }
    }
  }
  return changes;
}

/// Whether the results of `op` follow from its constant operands and from `known` for that of
/// `use`.
bool needsOnly(OpOperand &use, RankedTensorType type, const Shape &known) {
  Operation *op = use.getOwner();
  SmallVector<TF::ValueKnowledge, 4> operands;
  for (Value operand : op->getOperands()) {
    ElementsAttr constant = TF::getConstantTensor(lookThroughForwarding(operand));
    operands.push_back(constant ? TF::ValueKnowledge::of(constant) : TF::ValueKnowledge());
  }
  operands[use.getOperandNumber()].setIntegers(type, known);
  TF::ShapeQuery query(op, operands);
  query.fold(TF::kMaxRank * sizeof(int64_t));
  return op->getNumResults() != 0 && llvm::all_of(op->getResults(), [&](OpResult result) {
           return result.use_empty() || query.results[result.getResultNumber()].getConstant();
         });
}

LogicalResult checkUse(OpOperand &use, ArrayRef<Change> changes) {
  static const llvm::Regex traced("(^|/)(Shape|Size)(_[0-9]+)?(/shape_as_tensor)?$");
  Value source = lookThroughForwarding(use.get());
  ElementsAttr constant = TF::getConstantTensor(source);
  if (!constant || !traced.match(getNodeName(source.getLoc())))
    return success();
  auto type = cast<RankedTensorType>(constant.getType());
  Shape numbers = TF::ValueKnowledge::of(constant).getIntegers();
  for (const auto &[old, kept] : changes)
    if (type.getRank() == 0 ? numbers == Shape{old.countElements()}
                            : numbers == old && !needsOnly(use, type, kept))
      return emitError(source.getLoc(), "the model holds the sizes ")
             << spellShape(old)
             << " as a constant here, so the cut cannot be given others; save the model with "
                "those sizes left open";
  return success();
}

} // namespace

LogicalResult refuseTracedSizes(ModuleOp before, ModuleOp after) {
  SmallVector<Change, 0> changes = findChanges(before, after);
  auto check = [&](Operation *op) {
    bool onlyForwards = isa<TF::IdentityOp>(op) || op->hasTrait<OpTrait::IsTerminator>();
    return WalkResult(
        success(onlyForwards || llvm::all_of(op->getOpOperands(), [&](OpOperand &use) {
                  return succeeded(checkUse(use, changes));
                })));
  };
  return failure(before.walk(check).wasInterrupted());
}

} // namespace mlir::tfx
