#include "tfx/Rewrite/Matching.h"

#include "DriverState.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "tfx/Dialect/TF.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::tfx::drr {

Operation *getProducer(Value value) {
  auto result = dyn_cast<OpResult>(value);
  return result && result.getResultNumber() == 0 ? result.getOwner() : nullptr;
}

bool isOnlyUsedIn(Value value, ArrayRef<Operation *> match, unsigned count) {
  return llvm::hasNItemsOrLess(value.getUses(), count) &&
         llvm::all_of(value.getUsers(),
                      [&](auto *user) { return llvm::is_contained(match, user); });
}

static LogicalResult stopMatch(PatternRewriter &rewriter, Operation *root, Mismatch mismatch) {
  DriverState *driver = DriverState::of(rewriter);
  if (!driver)
    return rewriter.notifyMatchFailure(root, mismatch.text);
  mismatch.reason = std::exchange(driver->refusal, "");
  if (!driver->mismatch || driver->mismatch->step < mismatch.step)
    driver->mismatch = std::move(mismatch);
  return failure();
}

LogicalResult stopInTree(PatternRewriter &rewriter, Operation *root, unsigned step, StringRef why) {
  return stopMatch(rewriter, root, {step, /*isCondition=*/false, why});
}

LogicalResult stopAtCondition(PatternRewriter &rewriter, Operation *root, unsigned step,
                              StringRef condition) {
  return stopMatch(rewriter, root, {step, /*isCondition=*/true, condition});
}

namespace {

/// What an op may do to any state. Two handles may be one variable, so it does not say to which.
struct StateAccess {
  explicit StateAccess(Operation *op) {
    auto effects = getEffectsRecursively(op);
    isKnown = effects.has_value();
    reads = writes = !isKnown;
    for (const auto &one : effects.value_or(SmallVector<MemoryEffects::EffectInstance>())) {
      reads |= isa<MemoryEffects::Read>(one.getEffect());
      writes |= isa<MemoryEffects::Write, MemoryEffects::Free>(one.getEffect());
    }
  }

  bool isKnown, reads, writes;
};

} // namespace

/// Why the effect of `inner` cannot happen at `root` instead, or nothing.
static std::string findObstacle(Operation *inner, Operation *root) {
  StateAccess moved(inner);
  // Nothing is known of a custom op. Without a handle, its pattern is trusted.
  bool isOpaque = !moved.isKnown && !inner->isRegistered() &&
                  llvm::none_of(inner->getOperandTypes(), tf_type::isHandle);
  if (isOpaque || (!moved.reads && !moved.writes))
    return {};
  if (moved.writes)
    return llvm::formatv("'{0}' may write, and would do so twice", inner->getName());
  Operation *end = inner->getBlock()->findAncestorOpInBlock(*root);
  if (!end)
    return llvm::formatv("the read of '{0}' would move to another block", inner->getName());
  // A region around `root` may run several times, so all of it counts.
  Operation *stop = end == root ? end : end->getNextNode();
  for (Operation *op = inner->getNextNode(); op && op != stop; op = op->getNextNode())
    if (StateAccess(op).writes)
      return llvm::formatv("the read of '{0}' would move past '{1}', which may write",
                           inner->getName(), op->getName());
  return {};
}

bool mayReplace(PatternRewriter &rewriter, ArrayRef<Operation *> match) {
  for (Operation *inner : match.drop_front()) {
    if (std::string obstacle = findObstacle(inner, match.front()); !obstacle.empty()) {
      DriverState *driver = DriverState::of(rewriter);
      if (driver)
        driver->obstacleToEffects = std::move(obstacle);
      return driver != nullptr;
    }
  }
  return true;
}

LogicalResult Orders::tryEach(function_ref<LogicalResult(Orders &)> match) {
  while (failed(match(*this))) {
    while (!swaps.empty() && swaps.back())
      swaps.pop_back();
    if (swaps.empty())
      return failure();
    swaps.back() = true;
    next = 0;
  }
  return success();
}

bool Orders::swapsNext() {
  if (next == swaps.size())
    swaps.push_back(false);
  return swaps[next++];
}

} // namespace mlir::tfx::drr
