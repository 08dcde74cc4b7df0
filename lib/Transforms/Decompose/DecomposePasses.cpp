#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/TFGeneratedOps.h"
#include "tfx/Passes.h"
#include "tfx/Transforms/Decompose.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_DECOMPOSERESOURCEOPSPASS
#define GEN_PASS_DEF_DECOMPOSERESOURCEOPSINCLUSTERPASS
#include "tfx/Passes.h.inc"

namespace {

/// The constants, and copies of them, that `composites` use; each before its users. A pattern may
/// use up such a value, as with a random algorithm, and must not leave it dead.
SmallVector<Operation *> findConstantInputs(const SetVector<Operation *> &composites) {
  SetVector<Operation *, SmallVector<Operation *>> inputs;
  DenseSet<Operation *> seenCopies;
  for (Operation *op : composites) {
    for (Value operand : op->getOperands()) {
      SmallVector<Operation *, 2> chain = {operand.getDefiningOp()};
      while (isa_and_nonnull<TF::IdentityOp, TF::CastOp>(chain.back()) &&
             seenCopies.insert(chain.back()).second)
        chain.push_back(chain.back()->getOperand(0).getDefiningOp());
      if (chain.back() && (inputs.contains(chain.back()) || isa<TF::ConstOp>(chain.back()) ||
                           chain.back()->hasTrait<OpTrait::ConstantLike>()))
        inputs.insert_range(llvm::reverse(chain));
    }
  }
  inputs.remove_if([&](Operation *op) { return composites.contains(op); });
  return inputs.takeVector();
}

/// What the two passes share: all but where they look.
template <typename Base>
class DecomposePass : public Base {
public:
  using Base::Base;

protected:
  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet all(context);
    if (failed(populateDecompositions(all, {*this->only, *this->skip, *this->with})))
      return failure();
    patterns = std::move(all);
    return success();
  }

  void decomposeIn(ArrayRef<Operation *> roots) {
    SetVector<Operation *> composites;
    for (Operation *root : roots)
      root->walk([&](Operation *op) {
        if (patterns.getOpSpecificNativePatterns().contains(op->getName()))
          composites.insert(op);
      });

    SmallVector<Operation *> inputs = findConstantInputs(composites);
    std::optional<DecompositionReport> report = applyDecompositions(
        composites.getArrayRef(), patterns, {this->assumeUniqueIndices, this->explain});
    if (!report)
      return this->signalPassFailure();
    for (Operation *input : llvm::reverse(inputs))
      if (input->use_empty())
        input->erase();
    this->numDecomposed += report->applied.size();
    this->numLeft += report->left.size();
    if (this->trace)
      for (auto [loc, pattern] : report->applied)
        emitRemark(loc, "applied ") << pattern;
    for (auto &[op, reason] : report->left)
      (this->strict ? emitError(op->getLoc()) : emitWarning(op->getLoc()))
          << "'" << op->getName() << "' is not decomposed: " << reason;
    if (this->strict && !report->left.empty())
      this->signalPassFailure();
  }

private:
  FrozenRewritePatternSet patterns;
  tfx::Statistic numDecomposed{this, "decomposed", "Ops that were decomposed"};
  tfx::Statistic numLeft{this, "left", "Ops that have a decomposition but stay as they are"};
};

struct DecomposeResourceOps
    : DecomposePass<impl::DecomposeResourceOpsPassBase<DecomposeResourceOps>> {
  using DecomposePass::DecomposePass;

  void runOnOperation() override { decomposeIn({getOperation()}); }
};

struct DecomposeResourceOpsInCluster
    : DecomposePass<impl::DecomposeResourceOpsInClusterPassBase<DecomposeResourceOpsInCluster>> {
  using DecomposePass::DecomposePass;

  void runOnOperation() override {
    SmallVector<Operation *> code = getClusterCode(getOperation());
    decomposeIn(code);
    // A compiled cluster keeps its collectives in program order, and cannot take the token.
    for (Operation *root : code) {
      root->walk([](TF::CollectiveReduceV2Op op) {
        if (op.getOrderingToken().size() == 1) {
          op.getOrderingTokenMutable().clear();
          op->removeAttr("Nordering_token");
        }
      });
    }
  }
};

} // namespace
} // namespace mlir::tfx
