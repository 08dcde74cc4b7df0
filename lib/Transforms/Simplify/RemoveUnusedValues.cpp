#include "Simplify.h"
#include "Transforms/Utils/Editing.h"
#include "tfx/Analysis/Effects.h"
#include "tfx/Analysis/Liveness.h"
#include "tfx/Dialect/Copies.h"
#include "tfx/Dialect/OpModel.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"

namespace mlir::tfx {
namespace {

using func::FuncOp;

constexpr llvm::StringLiteral kIsStateful = "tf.signature.is_stateful";

/// Whether `yielded` is `argument`, or a copy of it.
bool isUnchanged(Value yielded, Value argument) {
  return TF::lookThroughCopies(yielded) == argument && !tf_type::isRef(argument.getType());
}

// Each function that edits returns whether it changed the IR.

bool replaceBy(Value value, Value source, OpBuilder &builder) {
  if (value.use_empty() || !tf_type::areCastCompatible(value.getType(), source.getType()))
    return false;
  value.replaceAllUsesWith(castIfNeeded(builder, value.getLoc(), source, value.getType()));
  return true;
}

/// Gives the function a copy of its own of a constant that is no weight, so that it can be folded.
bool sinkConstant(Value operand, BlockArgument argument) {
  ElementsAttr value = TF::getConstantTensor(operand);
  if (!value || isWeight(value) || argument.use_empty())
    return false;
  auto builder = OpBuilder::atBlockBegin(argument.getOwner());
  replaceBy(argument, builder.clone(*operand.getDefiningOp())->getResult(0), builder);
  return true;
}

bool bypassUnchangedValues(TF::WhileRegionOp loop) {
  bool changed = false;
  Block &cond = loop.getCond().front();
  Block &body = loop.getBody().front();
  for (auto [index, operand] : llvm::enumerate(loop.getInput())) {
    if (!isUnchanged(body.back().getOperand(index), body.getArgument(index)) ||
        (cond.back().getNumOperands() > 1 &&
         !isUnchanged(cond.back().getOperand(index + 1), cond.getArgument(index))))
      continue;
    OpBuilder builder(loop);
    for (Value value : {Value(loop->getResult(index)), Value(cond.getArgument(index)),
                        Value(body.getArgument(index))})
      changed |= replaceBy(value, operand, builder);
  }
  return changed;
}

bool bypassUnchangedValues(Operation *site, const CallSites &sites) {
  OpFlow flow(site);
  bool isOnlySite = llvm::all_of(flow.calls, [&](const OpFlow::Call &call) {
    return sites.getSites(sites.getCallee(call)).size() == 1;
  });
  Block *body = isa<TF::WhileOp>(site) ? &sites.getCallee(flow.calls.back()).front() : nullptr;
  if (body && !isa<func::ReturnOp>(body->back()))
    return false;
  bool changed = false;
  for (auto [index, operand] : llvm::enumerate(flow.calls.front().operands)) {
    if (body && (index < countReservedValues(site) ||
                 !isUnchanged(body->back().getOperand(index), body->getArgument(index))))
      continue;
    OpBuilder builder(site);
    if (body)
      changed |= replaceBy(site->getResult(index), operand, builder);
    // A constant that the body returns is as unchanged as the argument was, and then unused.
    if (isOnlySite)
      for (const OpFlow::Call &call : flow.calls)
        changed |= sinkConstant(operand, sites.getCallee(call).getArgument(index));
  }
  return changed;
}

/// An If, Case or While whose functions touch no state needs no place in the order of effects. For
/// a call, the function says so.
bool markWhatIsStateless(ModuleOp module, const CallSites &sites) {
  std::optional<DerivedEffects> effects;
  bool changed = false;
  Builder builder(module);
  module.walk([&](Operation *op) {
    auto function = dyn_cast<FuncOp>(op);
    if (function ? function.isExternal() || (!function.isPrivate() && sites.getSites(op).empty())
                 : !isa<TF::IfOp, TF::CaseOp, TF::WhileOp>(op))
      return;
    bool isStateful = (effects ? *effects : effects.emplace(module)).get(op);
    StringRef flag = function ? StringRef(kIsStateful) : "is_stateless";
    Attribute was = op->getAttr(flag);
    if (function && !isStateful)
      op->removeAttr(flag);
    else
      op->setAttr(flag,
                  function ? Attribute(builder.getUnitAttr()) : builder.getBoolAttr(!isStateful));
    changed |= was != op->getAttr(flag) || (!function && !isStateful && !isVetted(op));
    setVetted(op);
  });
  return changed;
}

template <typename Range>
BitVector findDead(Range &&range, const Liveness &liveness) {
  BitVector dead;
  for (auto &&each : range)
    dead.push_back(!liveness.isLive(each));
  return dead;
}

bool eraseDead(FuncOp function, const Liveness &liveness) {
  SmallVector<Operation *> dead;
  SmallVector<std::pair<Operation *, BitVector>> operands;
  SmallVector<std::pair<Operation *, BitVector>> results;
  function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!liveness.isLive(op)) {
      dead.push_back(op);
      return WalkResult::skip();
    }
    if (BitVector mask = findDead(op->getOpOperands(), liveness); mask.any())
      operands.emplace_back(op, std::move(mask));
    if (BitVector mask = findDead(op->getResults(), liveness); mask.any())
      results.emplace_back(op, std::move(mask));
    return WalkResult::advance();
  });
  BitVector arguments = findDead(function.getArguments(), liveness);
  // A loop's region loses an argument only with the operand that stands for it.
  if (dead.empty() && operands.empty() && results.empty() && arguments.none())
    return false;

  for (auto &[op, mask] : operands) {
    if (isa<func::ReturnOp>(op))
      (void)function.eraseResults(mask);
    eraseOperands(op, mask);
  }
  for (Operation *op : dead)
    op->dropAllReferences();
  for (Operation *op : dead)
    op->erase();
  function.getBody().walk([&](TF::WhileRegionOp loop) {
    for (Region &region : loop->getRegions())
      region.front().eraseArguments(findDead(region.getArguments(), liveness));
  });
  eraseArguments(function, arguments);
  for (auto &[op, mask] : results)
    eraseResults(op, mask);
  return true;
}

} // namespace

bool removeUnusedValues(ModuleOp module, bool dropsUnobservedWrites) {
  CallSites sites(module);
  SmallVector<Operation *> editable;
  bool changed = false;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (sites.isEditableSite(op))
      editable.push_back(op);
    else if (auto loop = dyn_cast<TF::WhileRegionOp>(op);
             loop && !loop->getParentOfType<tf_executor::GraphOp>())
      changed |= bypassUnchangedValues(loop);
  });
  for (Operation *site : editable)
    changed |= bypassUnchangedValues(site, sites);

  Liveness liveness(module, sites, dropsUnobservedWrites);
  for (auto function : module.getOps<FuncOp>())
    if (!function.isExternal())
      changed |= eraseDead(function, liveness);
  return markWhatIsStateless(module, sites) || changed;
}

} // namespace mlir::tfx
