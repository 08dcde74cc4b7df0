// Finds the ops for the patterns of td/Inference.td: those whose rewrite is sure to end in a
// layer's weights or bias.

#include "InferencePatterns.h"
#include "Shifts.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/Windows.h"
#include "tfx/Passes.h"
#include "tfx/Rewrite/Vocabulary.h"
#include "tfx/Support/Nodes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_FOLDINTOWEIGHTSPASS
#include "tfx/Passes.h.inc"

namespace {

bool isOneOf(Operation *op, std::initializer_list<StringRef> names) {
  return isa_and_nonnull<TF::TFDialect>(op->getDialect()) &&
         llvm::is_contained(names, op->getName().stripDialect());
}

/// A large weight is scaled only if the result takes the room that it frees.
bool isLayer(Operation *op) {
  constexpr int64_t kMaxCopiedElements = 512;
  if (!isOneOf(op, {"Conv2D", "Conv3D", "DepthwiseConv2dNative", "Conv2DBackpropInput", "MatMul",
                    "BatchMatMulV2"}))
    return false;
  ElementsAttr weights = TF::getConstantTensor(op->getOperand(1));
  return isa_and_nonnull<DenseFPElementsAttr, DenseResourceElementsAttr>(weights) &&
         !tf_type::isElided(weights) && isa<Float32Type, Float64Type>(weights.getElementType()) &&
         (weights.size() <= kMaxCopiedElements ||
          (op->getOperand(1).hasOneUse() && !weights.isSplat()));
}

/// With an infinite scale, weights of both signs would give NaN where the model gives infinity.
bool isFiniteConstant(Value value, bool mayBeZero) {
  SmallVector<double> sizes = getMagnitudes(value);
  double least = getElementTypeOrSelf(value).isF32() ? std::numeric_limits<float>::min()
                                                     : std::numeric_limits<double>::min();
  return !sizes.empty() && (mayBeZero || *llvm::min_element(sizes) >= least);
}

/// Whether `op` only moves the elements of its first operand, and each stays in its channel.
bool keepsChannels(Operation *op) {
  if (isOneOf(op, {"BatchToSpaceND"}))
    return drr::rankOf(op->getOperand(0)) == 4 && drr::sizeAt(op->getOperand(1), 0) == 2;
  return isOneOf(op, {"Reshape", "Squeeze"}) && drr::rankOf(op->getResult(0)) > 1 &&
         drr::sizeAt(op->getResult(0), -1) == drr::sizeAt(op->getOperand(0), -1);
}

/// Whether the op of `use` scales or shifts each channel of it by a constant.
bool scalesOrShifts(OpOperand &use) {
  Operation *op = use.getOwner();
  bool isDivision = isOneOf(op, {"RealDiv"});
  auto trains = op->getAttrOfType<BoolAttr>("is_training");
  bool infers = isOneOf(op, {"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"}) && trains &&
                !trains.getValue() && op->getResults().drop_front().use_empty();
  if (!isOneOf(op, {"Mul", "Add", "AddV2", "Sub"}) &&
      !(use.getOperandNumber() == 0 && (infers || isDivision || isOneOf(op, {"BiasAdd"}))))
    return false;
  constexpr unsigned kVariance = 4;
  auto epsilon = op->getAttrOfType<FloatAttr>("epsilon");
  bool guardsVariance = epsilon && epsilon.getValue().isNormal();
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &other) {
    bool divides = isDivision || (other.getOperandNumber() == kVariance && !guardsVariance);
    return &other == &use || (drr::variesByChannel(other.get(), use.get()) &&
                              isFiniteConstant(other.get(), /*mayBeZero=*/!divides));
  });
}

/// The scales and shifts that follow `layer`, with nothing else that needs the values between.
SmallVector<Operation *> findChain(Operation *layer) {
  SmallVector<Operation *> chain;
  Shifts shifts(cast<ShapedType>(layer->getResult(0).getType()));
  for (Value value = layer->getResult(0); value.hasOneUse() && drr::sizeAt(value, -1) > 0;) {
    OpOperand &use = *value.use_begin();
    Operation *op = use.getOwner();
    if (op->getBlock() != layer->getBlock() || TF::DataFormat(op).hasChannelsFirst ||
        TF::getPlacement(op) != TF::getPlacement(layer))
      break;
    if (scalesOrShifts(use) && shifts.append(use))
      chain.push_back(op);
    else if (use.getOperandNumber() != 0 || !keepsChannels(op))
      break;
    value = op->getResult(0);
  }
  return chain;
}

/// In a graph or on a device, such an op still says when or where its result is.
SmallVector<Operation *> findProductsWithOne(ModuleOp module) {
  SmallVector<Operation *> products;
  module.walk([&](Operation *op) {
    if (isOneOf(op, {"Mul"}) && isa<func::FuncOp>(op->getParentOp()) &&
        TF::getPlacement(op).empty() && isMemoryEffectFree(op) &&
        llvm::any_of(op->getOperands(), [](Value operand) { return drr::isNumber(operand, 1); }))
      products.push_back(op);
  });
  return products;
}

struct FoldIntoWeights : impl::FoldIntoWeightsPassBase<FoldIntoWeights> {
  void runOnOperation() override {
    SmallVector<Operation *> ops;
    // Each holds on to the end of a chain, and to its location, while the ops are replaced.
    SmallVector<TF::IdentityOp> ends;
    getOperation().walk([&](Operation *layer) {
      SmallVector<Operation *> chain;
      if (isLayer(layer) && !TF::DataFormat(layer).hasChannelsFirst)
        chain = findChain(layer);
      if (chain.empty() || (chain.size() == 1 && isOneOf(chain[0], {"BiasAdd"})))
        return;
      Value end = chain.back()->getResult(0);
      OpBuilder builder(&getContext());
      builder.setInsertionPointAfterValue(end);
      ends.push_back(TF::IdentityOp::create(builder, end.getLoc(), end.getType(), end));
      end.replaceAllUsesExcept(ends.back(), ends.back());
      // The ops on the way will compute other values, so they must not answer to these names.
      for (Operation *op : chain)
        if (StringRef name = getNodeName(op->getLoc()); !name.empty())
          op->setLoc(NameLoc::get(builder.getStringAttr(name + "/folded"), op->getLoc()));
      ops.append(chain);
    });
    if (failed(applyInferencePatterns(ops)))
      signalPassFailure();
    for (TF::IdentityOp end : ends) {
      end.getInput().setLoc(end.getLoc());
      end.replaceAllUsesWith(end.getInput());
      end.erase();
    }
    if (failed(applyInferencePatterns(findProductsWithOne(getOperation()), tfxPopulateTimesOne)))
      signalPassFailure();
  }
};

} // namespace
} // namespace mlir::tfx
