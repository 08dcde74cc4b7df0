// Finds the ops for the patterns of td/Inference.td: those whose rewrite is sure to end in a
// layer's weights or bias. The patterns say which ops they take; this says where that pays.

#include "InferencePatterns.h"
#include "PatternProbe.h"
#include "Shifts.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Dialect/TFMathOps.h"
#include "tfx/Dialect/TFNetworkOps.h"
#include "tfx/Dialect/Windows.h"
#include "tfx/Passes.h"
#include "tfx/Rewrite/Vocabulary.h"
#include "tfx/Support/Nodes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_FOLDINTOWEIGHTSPASS
#include "tfx/Passes.h.inc"

namespace {

bool isScaleOrShift(Operation *op) { return isa<TF::MulOp, TF::BiasAddOp>(op); }

/// Whether the patterns move a scale of the result of `op` to its `operand`.
bool movesScaleTo(PatternProbe &patterns, Operation *op, Value operand) {
  if (op->getNumResults() != 1 || !isa<RankedTensorType>(op->getResult(0).getType()) ||
      !isa<FloatType>(getElementTypeOrSelf(op->getResult(0))))
    return false;
  Value result = op->getResult(0);
  OpBuilder builder(op->getBlock(), std::next(op->getIterator()));
  Value one = drr::constant(builder, op->getLoc(), builder.getF32FloatAttr(1), result);
  auto scale = TF::MulOp::create(builder, op->getLoc(), result.getType(), result, one);
  bool moves = patterns.wouldMake(scale, [&](Operation *made) {
    return isa<TF::MulOp>(made) && made->getOperand(0) == operand;
  });
  scale.erase();
  one.getDefiningOp()->erase();
  return moves;
}

/// A large weight is scaled only if the result takes the room that it frees.
bool isLayer(PatternProbe &patterns, Operation *op) {
  constexpr int64_t kMaxCopiedElements = 512;
  if (op->getNumOperands() < 2)
    return false;
  ElementsAttr weights = TF::getConstantTensor(op->getOperand(1));
  return isa_and_nonnull<DenseFPElementsAttr, DenseResourceElementsAttr>(weights) &&
         weights.getShapedType().getRank() > 1 && !tf_type::isElided(weights) &&
         (weights.size() <= kMaxCopiedElements ||
          (op->getOperand(1).hasOneUse() && !weights.isSplat())) &&
         movesScaleTo(patterns, op, op->getOperand(1));
}

/// With an infinite scale, weights of both signs would give NaN where the model gives infinity.
bool isFiniteConstant(Value value, bool mayBeZero) {
  SmallVector<double> sizes = getMagnitudes(value);
  double least = getElementTypeOrSelf(value).isF32() ? std::numeric_limits<float>::min()
                                                     : std::numeric_limits<double>::min();
  return !sizes.empty() && (mayBeZero || *llvm::min_element(sizes) >= least);
}

/// Whether the op of `use`, which scales or shifts it, has only constants for each channel beside
/// it.
bool hasChannelConstants(OpOperand &use) {
  Operation *op = use.getOwner();
  constexpr unsigned kVariance = 4;
  auto epsilon = op->getAttrOfType<FloatAttr>("epsilon");
  bool guardsVariance = epsilon && epsilon.getValue().isNormal();
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &other) {
    bool divides =
        isa<TF::RealDivOp>(op) || (other.getOperandNumber() == kVariance && !guardsVariance);
    return &other == &use || (drr::variesByChannel(other.get(), use.get()) &&
                              isFiniteConstant(other.get(), /*mayBeZero=*/!divides));
  });
}

/// The scales and shifts that follow `layer`, with nothing else that needs the values between.
SmallVector<Operation *> findChain(PatternProbe &patterns, Operation *layer) {
  SmallVector<Operation *> chain;
  Shifts shifts(cast<ShapedType>(layer->getResult(0).getType()));
  for (Value value = layer->getResult(0); value.hasOneUse() && drr::sizeAt(value, -1) > 0;) {
    OpOperand &use = *value.use_begin();
    Operation *op = use.getOwner();
    if (op->getBlock() != layer->getBlock() || TF::DataFormat(op).hasChannelsFirst ||
        TF::getPlacement(op) != TF::getPlacement(layer))
      break;
    if (isScaleOrShift(op) || patterns.wouldMake(op, isScaleOrShift)) {
      if (!op->getResults().drop_front().use_empty() || !hasChannelConstants(use) ||
          !shifts.append(use))
        break;
      chain.push_back(op);
    } else if (use.getOperandNumber() != 0 || !movesScaleTo(patterns, op, value)) {
      break;
    }
    value = op->getResult(0);
  }
  return chain;
}

/// In a graph or on a device, even a product with 1 says when or where its result is.
SmallVector<Operation *> findPlainProducts(ModuleOp module) {
  SmallVector<Operation *> products;
  module.walk([&](Operation *op) {
    if (isa<TF::MulOp>(op) && isa<func::FuncOp>(op->getParentOp()) &&
        TF::getPlacement(op).empty() && isMemoryEffectFree(op))
      products.push_back(op);
  });
  return products;
}

struct FoldIntoWeights : impl::FoldIntoWeightsPassBase<FoldIntoWeights> {
  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet all(context);
    tfxPopulateInference(all);
    patterns = std::move(all);
    return success();
  }

  void runOnOperation() override {
    PatternProbe probe(patterns);
    SmallVector<Operation *> ops;
    // Each holds on to the end of a chain, and to its location, while the ops are replaced.
    SmallVector<TF::IdentityOp> ends;
    getOperation().walk([&](Operation *layer) {
      SmallVector<Operation *> chain;
      if (isLayer(probe, layer))
        chain = findChain(probe, layer);
      if (chain.empty() || (chain.size() == 1 && isa<TF::BiasAddOp>(chain[0])))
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
    if (failed(applyInferencePatterns(findPlainProducts(getOperation()), tfxPopulateTimesOne)))
      signalPassFailure();
  }

  FrozenRewritePatternSet patterns;
};

} // namespace
} // namespace mlir::tfx
