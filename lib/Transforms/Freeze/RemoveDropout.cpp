// The C++ behind td/Dropout.td.

#include "Transforms/Utils/Editing.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "tfx/Dialect/TFArrayOps.h"
#include "tfx/Dialect/TFMathOps.h"
#include "tfx/Dialect/TFRandomOps.h"
#include "tfx/Passes.h"
#include "tfx/Rewrite/Vocabulary.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_REMOVEDROPOUTPASS
#include "tfx/Passes.h.inc"

namespace {

Value skipScaleByOne(Value value) {
  Operation *op = value.getDefiningOp();
  return isa_and_nonnull<TF::MulOp, TF::RealDivOp, TF::DivOp>(op) &&
                 drr::isNumber(op->getOperand(1), 1)
             ? op->getOperand(0)
             : value;
}

bool isSameButForScale(Value value, Value x) {
  return llvm::is_contained({x, skipScaleByOne(x)}, value);
}

bool broadcastsTo(ArrayRef<int64_t> sizes, Value x) {
  auto type = dyn_cast<RankedTensorType>(skipScaleByOne(x).getType());
  return sizes.empty() || (type && std::ssize(sizes) <= type.getRank() &&
                           llvm::all_of_zip(sizes, type.getShape().take_back(sizes.size()),
                                            [](int64_t size, int64_t own) {
                                              return size == 1 || (size >= 0 && size == own);
                                            }));
}

/// Whether a tensor with the elements of `sizes` as its shape broadcasts to the shape of `x`.
bool areSizesFor(Value sizes, Value x) {
  if (auto shape = sizes.getDefiningOp<TF::ShapeOp>())
    return isSameButForScale(shape->getOperand(0), x);
  auto numbers = dyn_cast_or_null<DenseIntElementsAttr>(TF::getConstantTensor(sizes));
  auto toSize = [](const APInt &size) { return size.getSExtValue(); };
  return numbers && broadcastsTo(llvm::map_to_vector(numbers, toSize), x);
}

bool isFillerFor(Value filler, Value x) {
  Operation *op = filler.getDefiningOp();
  if (isa_and_nonnull<TF::FillOp>(op))
    return areSizesFor(op->getOperand(0), x);
  if (isSameButForScale(isa_and_nonnull<TF::ZerosLikeOp>(op) ? op->getOperand(0) : filler, x))
    return true;
  ElementsAttr constant = TF::getConstantTensor(filler);
  return constant && broadcastsTo(constant.getShapedType().getShape(), x);
}

bool isNoiseFor(Value noise, Value x) {
  // TF1 spells out the range: `noise * (1 - 0) + 0`.
  Operation *op = noise.getDefiningOp();
  if (isa_and_nonnull<TF::AddOp, TF::AddV2Op>(op) && drr::isNumber(op->getOperand(1), 0))
    noise = op->getOperand(0);
  op = skipScaleByOne(noise).getDefiningOp();
  return isa_and_nonnull<TF::RandomUniformOp>(op) && areSizesFor(op->getOperand(0), x);
}

#include "tfx/Transforms/Dropout.inc"

/// The ops from the noise to the mask, if nothing uses that. No other pass drops a random op.
bool findUnusedMask(Operation *op, int depth, SetVector<Operation *> &mask) {
  constexpr int kMaxOps = 6;
  for (Operation *user : op->getUsers())
    if (depth == kMaxOps || user->getNumResults() != 1 || !isMemoryEffectFree(user) ||
        !findUnusedMask(user, depth + 1, mask))
      return false;
  mask.insert(op);
  return true;
}

struct RemoveDropout : impl::RemoveDropoutPassBase<RemoveDropout> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populateWithGenerated(patterns);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
    SetVector<Operation *> unused;
    getOperation().walk([&](TF::RandomUniformOp noise) {
      if (SetVector<Operation *> mask; findUnusedMask(noise, 0, mask))
        unused.insert_range(mask);
    });
    for (Operation *op : unused)
      op->erase();
  }
};

} // namespace
} // namespace mlir::tfx
