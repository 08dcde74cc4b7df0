#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "tfx/Analysis/Effects.h"
#include "tfx/Analysis/HandleFlow.h"
#include "tfx/Conversion/Lowering.h"
#include "tfx/Dialect/Queries.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFDevice.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Dialect/ValueAttributes.h"

namespace mlir::tfx {
namespace {

/// In the IR no value changes, so passes fold and merge the operand of an op that works in place.
/// Only an op with effects, such as Empty, is sure to have made a buffer that is not shared.
bool overwritesSharedBuffer(Operation *op) {
  const TF::OpSignature *signature = TF::findSignatureOf(op);
  if (!signature || !(signature->flags & TF::OpSignature::InPlace) || op->getNumOperands() == 0)
    return false;
  // A node of a graph that was not simplified has the operand that its author gave it.
  if (auto island = dyn_cast<tf_executor::IslandOp>(op->getParentOp());
      island && island.getWrappedOp() &&
      !op->getParentOfType<ModuleOp>()->hasAttr(TFXDialect::kForInference))
    return false;
  Value buffer = lookThroughForwarding(op->getOperand(0));
  return !buffer.getDefiningOp() || !DerivedEffects::getOwn(buffer.getDefiningOp());
}

class Lowering {
public:
  explicit Lowering(ModuleOp module) : symbols(module), builder(module.getContext()) {}

  LogicalResult lower(Operation *op) {
    bool isCall = isa<func::CallOp, tf_device::ClusterFuncOp, tf_device::LaunchFuncOp>(op);
    bool hasBranches =
        isa<tf_device::ClusterOp, tf_device::LaunchOp, TF::IfRegionOp, TF::CaseRegionOp>(op);
    if ((isCall || hasBranches || isa<TF::WhileRegionOp>(op)) && failed(verifyPassesTensors(op)))
      return failure();
    if (auto constant = dyn_cast<arith::ConstantOp>(op);
        constant && isa<TensorType>(constant.getType()))
      replace<TF::ConstOp>(op, {}, op->getAttrs());
    else if (isCall)
      lowerCall(op);
    else if (hasBranches)
      lowerBranches(op);
    else if (auto loop = dyn_cast<TF::WhileRegionOp>(op))
      return lowerLoop(loop);
    else if (overwritesSharedBuffer(op))
      copyFirstOperand(op);
    return success();
  }

private:
  /// The new op may have more results than `op`.
  template <typename NewOp>
  void replace(Operation *op, ValueRange operands, ArrayRef<NamedAttribute> attrs,
               TypeRange moreResults = {}) {
    SmallVector<Type> types(op->getResultTypes());
    llvm::append_range(types, moreResults);
    builder.setInsertionPoint(op);
    Operation *created = builder.create(
        op->getLoc(), builder.getStringAttr(NewOp::getOperationName()), operands, types, attrs);
    op->replaceAllUsesWith(created->getResults().take_front(op->getNumResults()));
    op->erase();
  }

  void copyFirstOperand(Operation *op) {
    Value shared = op->getOperand(0);
    builder.setInsertionPoint(op);
    Operation *copy = builder.create(op->getLoc(), builder.getStringAttr("tf.DeepCopy"), shared,
                                     shared.getType(), TF::getPlacement(op));
    op->setOperand(0, copy->getResult(0));
  }

  void lowerCall(Operation *op) {
    NamedAttrList attrs(op->getAttrDictionary());
    attrs.set("f", attrs.erase(isa<func::CallOp>(op) ? "callee" : "func"));
    for (StringRef hint : {"arg_attrs", "res_attrs", "no_inline"})
      attrs.erase(hint);
    replace<TF::StatefulPartitionedCallOp>(op, op->getOperands(), attrs);
  }

  /// Moves `region` to a new function that takes `captured` after the region's own arguments.
  FlatSymbolRefAttr outline(Region &region, ValueRange captured, const SmallVector<Value> &results,
                            StringRef role) {
    Block &block = region.front();
    Location loc = region.getLoc();
    block.back().erase();
    builder.setInsertionPointToEnd(&block);
    auto terminator = func::ReturnOp::create(builder, loc, results);
    // To go through the uses of a value would also visit those in all other regions.
    IRMapping arguments;
    for (Value value : captured)
      arguments.map(value, block.addArgument(value.getType(), loc));
    region.walk([&](Operation *op) {
      for (OpOperand &use : op->getOpOperands())
        use.set(arguments.lookupOrDefault(use.get()));
    });

    StringRef parent = region.getParentOfType<func::FuncOp>().getSymName();
    auto function = func::FuncOp::create(
        loc, (parent + "_" + role + "_" + Twine(count++)).str(),
        builder.getFunctionType(block.getArgumentTypes(), terminator.getOperandTypes()));
    function.setPrivate();
    if (!llvm::all_of(block, [](Operation &op) { return isMemoryEffectFree(&op); }))
      function->setAttr("tf.signature.is_stateful", builder.getUnitAttr());
    function.getBody().takeBody(region);
    return FlatSymbolRefAttr::get(symbols.insert(function));
  }

  static SmallVector<Value> findCaptured(Operation *op) {
    SetVector<Value> captured;
    getUsedValuesDefinedAbove(op->getRegions(), captured);
    return llvm::to_vector(captured);
  }

  static LogicalResult verifyPassesTensors(Operation *op) {
    SmallVector<Value> captured = findCaptured(op);
    for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults(), captured))
      if (!isa<TensorType>(value.getType()))
        return emitError(op->getLoc(), "cannot be exported: a value of type ")
               << value.getType() << " is no tensor";
    return success();
  }

  void lowerBranches(Operation *op) {
    SmallVector<Value> captured = findCaptured(op);
    SmallVector<Attribute> functions;
    for (Region &region : op->getRegions())
      functions.push_back(outline(region, captured, region.front().back().getOperands(), "branch"));
    SmallVector<Value> operands(op->getOperands());
    operands.append(captured);
    NamedAttrList attrs = TF::getGeneralAttrs(op);
    if (isa<TF::IfRegionOp>(op)) {
      attrs.set("then_branch", functions[0]);
      attrs.set("else_branch", functions[1]);
      replace<TF::IfOp>(op, operands, attrs);
    } else if (isa<TF::CaseRegionOp>(op)) {
      attrs.set("branches", builder.getArrayAttr(functions));
      replace<TF::CaseOp>(op, operands, attrs);
    } else {
      attrs.set("f", functions[0]);
      replace<TF::StatefulPartitionedCallOp>(op, operands, attrs);
    }
  }

  LogicalResult lowerLoop(TF::WhileRegionOp loop) {
    Block &cond = loop.getCond().front();
    ValueRange passedOn = cond.back().getOperands().drop_front();
    if (!passedOn.empty() && !llvm::equal(passedOn, cond.getArguments()))
      return emitError(loop.getLoc(),
                       "cannot be exported: a loop's condition cannot change the loop's values");
    // Captured values go round the loop unchanged.
    SmallVector<Value> captured = findCaptured(loop);
    auto andCaptured = [&](ValueRange values) {
      return llvm::to_vector(llvm::concat<Value>(values, ValueRange(captured)));
    };
    NamedAttrList attrs = TF::getGeneralAttrs(loop);
    attrs.set("cond", outline(loop.getCond(), captured, {cond.back().getOperand(0)}, "cond"));
    attrs.set("body", outline(loop.getBody(), captured,
                              andCaptured(loop.getBody().front().back().getOperands()), "body"));
    replace<TF::WhileOp>(loop, andCaptured(loop.getInput()), attrs,
                         ValueRange(captured).getTypes());
    return success();
  }

  SymbolTable symbols;
  OpBuilder builder;
  unsigned count = 0;
};

} // namespace

LogicalResult lowerToGraphOps(ModuleOp module) {
  module.getContext()->getOrLoadDialect<TF::TFDialect>();
  SymbolTableCollection symbols;
  auto check = [&](Operation *op) { return WalkResult(verifyLaunchedFunction(op, symbols)); };
  if (module.walk(check).wasInterrupted())
    return failure();
  Lowering lowering(module);
  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>()))
    if (function.walk([&](Operation *op) { return WalkResult(lowering.lower(op)); })
            .wasInterrupted())
      return failure();
  correctStatelessFlags(module);
  return success();
}

} // namespace mlir::tfx
