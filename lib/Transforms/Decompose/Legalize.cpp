#include "PatternRunner.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_LEGALIZEPASS
#include "tfx/Passes.h.inc"

namespace {

struct Legalize : impl::LegalizePassBase<Legalize> {
  using Base::Base;

  LogicalResult initialize(MLIRContext *context) override {
    Location loc = UnknownLoc::get(context);
    if (target.empty() && ops.empty() && without.empty())
      return emitError(loc, "-tfx-legalize needs ops=NAME,..., without=NAME,... or target=NAME");
    const auto *found = llvm::find_if(getTargets(), [&](auto &one) { return one.name == target; });
    bool hasTarget = found != getTargets().end();
    allowsOthers = hasTarget ? !found->allowsOps : ops.empty();
    isAllowed.clear();
    auto set = [&](const auto &names, bool value) {
      for (StringRef name : names)
        isAllowed[name.substr(name.starts_with("tf.") ? 3 : 0)] = value;
    };
    set(llvm::split("Const Yield", ' '), true);
    if (hasTarget) {
      set(llvm::split(found->ops, ' '), found->allowsOps);
    } else if (!target.empty()) {
      auto names = llvm::map_to_vector(getTargets(), [](const Target &one) { return one.name; });
      llvm::sort(names);
      return emitError(loc, "there is no target '")
             << target.getValue() << "'; give its .td file with --patterns"
             << (names.empty() ? "" : ", or choose from: ") << llvm::join(names, ", ");
    }
    set(ops, true);
    set(without, false);
    std::string all = "all";
    return runner.choose(context,
                         {.skip = *skip, .with = all, .preferred = hasTarget ? found->family : ""});
  }

  void runOnOperation() override {
    auto isLegal = [&](OperationName name) {
      auto listed = isAllowed.find(name.stripDialect());
      return name.getDialectNamespace() != "tf" ||
             (listed == isAllowed.end() ? allowsOthers : listed->second);
    };
    DecompositionOptions options = {
        .assumeUniqueIndices = assumeUniqueIndices, .explain = explain, .isLegal = isLegal};
    Operation *module = getOperation();
    runner.orderUpdatesIn(module, options);
    std::optional<DecompositionReport> report = runner.rewrite(module, options, trace);
    if (!report)
      return signalPassFailure();
    numRewritten += report->applied.size();
    numLeft += report->left.size();
    list(report->left);
    if (strict && !report->left.empty())
      signalPassFailure();
  }

  /// One message for each kind of op, at the first in the text.
  void list(ArrayRef<DecompositionReport::LeftOp> left) {
    if (left.empty())
      return;
    DenseMap<Operation *, StringRef> reasons;
    for (const auto &[op, reason] : left)
      reasons[op] = reason;
    llvm::MapVector<OperationName, std::pair<Operation *, size_t>> kinds;
    getOperation()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (reasons.contains(op))
        ++kinds.try_emplace(op->getName(), op, 0).first->second.second;
    });
    for (auto [first, count] : llvm::make_second_range(kinds))
      (strict ? emitError(first->getLoc()) : emitWarning(first->getLoc()))
          << "'" << first->getName() << "' is not allowed" << (target.empty() ? "" : " for ")
          << target.getValue() << ", and " << count << (count == 1 ? " is" : " are")
          << " left: " << reasons[first];
  }

  llvm::StringMap<bool> isAllowed;
  bool allowsOthers = false;
  PatternRunner runner;
  tfx::Statistic numRewritten{this, "rewritten", "Patterns that were applied"};
  tfx::Statistic numLeft{this, "left", "Ops that are not allowed but stay"};
};

} // namespace
} // namespace mlir::tfx
