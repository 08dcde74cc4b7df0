// The C++ behind td/Canonicalization.td.

#include "Rules.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Dialect/Copies.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Dialect/TFVariableOps.h"

namespace mlir::TF {
namespace {

/// Whether the op of `use` stays valid if `source` takes the place of that value.
bool accepts(OpOperand &use, Value source) {
  Operation *user = use.getOwner();
  if (isa<IfOp, CaseOp, IfRegionOp, CaseRegionOp>(user))
    return use.getOperandNumber() == 0;
  if (!isa_and_nonnull<TFDialect>(user->getDialect()) || isa<WhileOp, WhileRegionOp, YieldOp>(user))
    return false;
  if (isa<ReadVariableOp>(user))
    return fitsHandle(user->getResult(0).getType(), source.getType());
  const OpSignature *signature = findSignatureOf(user);
  if (!signature || !(signature->flags & (OpSignature::Broadcasts | OpSignature::KeepsShape)))
    return true;
  // TensorFlow's verifier tells variants apart by their subtypes in such an op.
  if (getElementTypeOrSelf(source) != getElementTypeOrSelf(use.get()))
    return false;
  auto types = llvm::map_to_vector(user->getOperands(), [&](Value operand) {
    return operand == use.get() ? source.getType() : operand.getType();
  });
  return shapesFit(user, types, *signature);
}

/// Whether `to` tells a shape or a variable's type that `from` does not.
bool tellsMore(Type to, Type from) {
  auto unknowns = [](Type type) {
    auto ranked = dyn_cast<RankedTensorType>(type);
    return ranked ? ranked.getNumDynamicDims() : std::numeric_limits<size_t>::max();
  };
  return unknowns(to) < unknowns(from) ||
         (tf_type::getHandleSubtype(to) && !tf_type::getHandleSubtype(from));
}

bool isPlainCopy(Value copy, Value source) {
  Operation *op = copy.getDefiningOp();
  // An island's last op is a node, with a name and edges of its own.
  if (isa<tf_executor::IslandOp>(op->getParentOp()) && !op->getPrevNode() &&
      op->getNextNode() == &op->getBlock()->back())
    return false;
  if (!getCopiedValue(copy) || tf_type::isRef(copy.getType()))
    return false;
  Operation *producer = source.getDefiningOp();
  if (auto placement = getPlacement(op);
      !placement.empty() && (!producer || getPlacement(producer) != placement))
    return false;
  return copy.getType() == source.getType() ||
         (!tellsMore(copy.getType(), source.getType()) &&
          llvm::all_of(copy.getUses(), [&](OpOperand &use) { return accepts(use, source); }));
}

bool arePlainCopies(ValueRange copies, ValueRange sources) {
  return llvm::all_of_zip(copies, sources, isPlainCopy);
}

bool onlyRelays(tf_executor::IslandOp island) {
  auto noOp = dyn_cast_or_null<NoOp>(island.getWrappedOp());
  if (!noOp || island.getControlInputs().size() != 1)
    return false;
  bool mayBeTarget = island.getControl().use_empty() && noOp.getLoc()->findInstanceOf<NameLoc>();
  return !mayBeTarget && getPlacement(noOp).empty() && !noOp->hasAttr("_pivot_for_cluster");
}

std::optional<APInt> findSelector(Value value) {
  auto constant = dyn_cast_or_null<DenseIntElementsAttr>(getConstantTensor(value));
  if (!constant || constant.getType().getRank() != 0)
    return std::nullopt;
  return *constant.begin();
}

/// The number of the branch that an If or a Case of either form takes.
size_t chooseBranch(Operation *op, size_t count) {
  APInt selector = findSelector(op->getOperand(0)).value_or(APInt());
  if (isa<IfOp, IfRegionOp>(op))
    return selector.isZero() ? 1 : 0;
  return selector.getLimitedValue(count - 1);
}

SmallVector<Value, 4> callChosenBranch(PatternRewriter &rewriter, Operation *op) {
  SmallVector<tfx::OpFlow::Call, 1> branches = tfx::OpFlow(op).calls;
  tfx::OpFlow::Call chosen = branches[chooseBranch(op, branches.size())];
  auto call =
      StatefulPartitionedCallOp::create(rewriter, op->getLoc(), op->getResultTypes(),
                                        chosen.operands, chosen.callee, rewriter.getStringAttr(""));
  call->setDiscardableAttrs(getPlacement(op));
  return call.getResults();
}

SmallVector<Value, 4> inlineChosenRegion(PatternRewriter &rewriter, Operation *op) {
  Block &chosen = op->getRegion(chooseBranch(op, op->getNumRegions())).front();
  SmallVector<Value, 4> results(chosen.back().getOperands());
  rewriter.eraseOp(&chosen.back());
  chosen.walk([&](Operation *inner) { inheritPlacement(inner, op); });
  rewriter.inlineBlockBefore(&chosen, op);
  for (auto [result, type] : llvm::zip(results, op->getResultTypes()))
    if (result.getType() != type)
      result = CastOp::create(rewriter, op->getLoc(), type, result, rewriter.getBoolAttr(false));
  return results;
}

#include "tfx/Dialect/Canonicalization.inc"

} // namespace

void TFDialect::getCanonicalizationPatterns(RewritePatternSet &patterns) const {
  populateWithGenerated(patterns);
}

} // namespace mlir::TF
