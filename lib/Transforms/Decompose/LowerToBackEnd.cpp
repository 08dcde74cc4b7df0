// The whole lowering of a back end that needs nothing but its patterns.

#include "Rewrite/PatternRunner.h"
#include "tfx/Passes.h"
#include "tfx/Rewrite/BackEnd.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_LOWERTOBACKENDPASS
#include "tfx/Passes.h.inc"

namespace {

struct LowerToBackEnd : impl::LowerToBackEndPassBase<LowerToBackEnd> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    if (const BackEnd *found = findBackEnd(backEndName))
      found->insertDialects(registry);
  }

  LogicalResult initialize(MLIRContext *context) override {
    Location loc = UnknownLoc::get(context);
    backEnd = findBackEnd(backEndName);
    if (!backEnd) {
      auto names = llvm::map_to_vector(getBackEnds(), [](auto *one) { return one->name; });
      return emitError(loc, "there is no back end '")
             << backEndName.getValue()
             << "'; load the file of its record, or choose from: " << llvm::join(names, ", ");
    }
    if (!backEnd->pass.empty())
      return emitError(loc, "the back end ")
             << backEnd->name << " has a pass of its own; run " << backEnd->pass;
    return runner.choose(
        context,
        {.only = *only, .skip = *skip, .preferred = prefer.getValue(), .backEnd = backEnd});
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto isLegal = [&](OperationName op) { return backEnd->allows(op); };
    DecompositionOptions options = {.explain = explain, .isLegal = isLegal, .usersFirst = true};
    runner.orderUpdatesIn({module}, options);
    std::optional<DecompositionReport> report = runner.rewrite({module}, options, trace);
    if (!report)
      return signalPassFailure();
    if (report->left.empty())
      return;
    DenseMap<Operation *, StringRef> reasons;
    for (const auto &[op, refusal] : report->left)
      reasons[op] = refusal.text;
    InFlightDiagnostic error = emitError(module.getLoc(), "the program cannot be lowered to ");
    error << backEnd->name;
    module.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (StringRef reason = reasons.lookup(op); !reason.empty())
        error.attachNote(op->getLoc()) << "'" << op->getName() << "' stays, since " << reason.str();
    });
    signalPassFailure();
  }

  const BackEnd *backEnd = nullptr;
  PatternRunner runner;
};

} // namespace
} // namespace mlir::tfx
