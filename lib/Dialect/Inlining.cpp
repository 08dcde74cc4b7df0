#include "Inlining.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "tfx/Dialect/NodesThatRun.h"
#include "tfx/Dialect/Queries.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFL.h"

namespace mlir::tfx {

using namespace tf_executor;
using TF::isSet;

/// `-inline` would otherwise double a module's size at each level of calls.
constexpr size_t kMaxCopiedOps = 20'000;
/// A call that is left was too large to inline, and is asked about again for each copy.
constexpr size_t kOpsPerCall = 200;

bool Inlining::isLegalToInline(Operation *call, Operation *callee, bool wouldBeCloned) const {
  if (isSet(callee, "tf._noinline") || isSet(call, "_noinline") || isSet(call, "_XlaMustCompile") ||
      call->hasAttr("_XlaSharding"))
    return false;
  // A SymbolicGradient of the caller would no longer find the callee's own gradient.
  auto caller = call->getParentOfType<func::FuncOp>();
  if (callee->hasAttr("tf.gradient") && caller && caller.isPrivate())
    return false;
  // A call is dead when any operand is, and no control edge can pass that on from a Switch.
  auto isSwitched = [](Value operand) {
    return isa_and_nonnull<SwitchOp, SwitchNOp>(operand.getDefiningOp());
  };
  if (llvm::any_of(call->getOperands(), isSwitched))
    return false;
  size_t size = 0;
  auto count = [&](Operation *op) {
    size += isa<CallOpInterface>(op) ? kOpsPerCall : 1;
    return WalkResult(success(size <= kMaxCopiedOps));
  };
  return !wouldBeCloned || !callee->walk(count).wasInterrupted();
}

/// Outside its function, nothing would run a stateful node that the fetch does not wait for.
static bool hasUnfetchedEffects(GraphOp graph) {
  auto nothing = [](Operation *) { return false; };
  return findNodesThatRun(graph, runsInEachCall).size() != findNodesThatRun(graph, nothing).size();
}

bool Inlining::isLegalToInline(Operation *op, Region *, bool wouldBeCloned, IRMapping &) const {
  if (auto graph = dyn_cast<GraphOp>(op); graph && hasUnfetchedEffects(graph))
    return false;
  // Each copy of a call_once would run once, and frames have names that must stay unique.
  if (isa<TFL::CallOnceOp, EnterOp>(op))
    return false;
  // MLIR lets a function end in any unregistered op, but would inline that as its `return`.
  if (op == &op->getBlock()->back() && !op->hasTrait<OpTrait::IsTerminator>())
    return false;
  // A `func.call` does not ask this dialect about its callee.
  if (isSet(op->getParentOp(), "tf._noinline"))
    return false;
  return !wouldBeCloned || !TF::hasStateOfItsOwn(op);
}

bool Inlining::isLegalToInline(Region *, Region *source, bool, IRMapping &) const {
  return source->hasOneBlock();
}

Operation *Inlining::materializeCallConversion(OpBuilder &builder, Value input, Type type,
                                               Location loc) const {
  if (!tf_type::areCastCompatible(input.getType(), type) || tf_type::isRef(type))
    return nullptr;
  return TF::CastOp::create(builder, loc, type, input, builder.getBoolAttr(false));
}

/// A call waits for all its operands, and the callee's ops need not use them all.
static void keepOrderOfOperands(Operation *call) {
  auto island = call->getParentOfType<IslandOp>();
  if (!island)
    return;
  SetVector<Value> controls(llvm::from_range, island.getControlInputs());
  for (Value operand : call->getOperands())
    if (Operation *node = operand.getDefiningOp(); node && node->getBlock() == island->getBlock())
      controls.insert(node->getResults().back());
  island->setOperands(controls.getArrayRef());
}

void Inlining::processInlinedCallBlocks(Operation *call,
                                        iterator_range<Region::iterator> blocks) const {
  keepOrderOfOperands(call);
  if (!TF::getPlacement(call).empty())
    for (Block &block : blocks)
      block.walk([&](Operation *op) { TF::inheritPlacement(op, call); });
}

} // namespace mlir::tfx
