// The same passes in a row would each verify the module, which takes as long as their work.

#include "EqualOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/Passes.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_CLEANUPPASS
#include "tfx/Passes.h.inc"

namespace {

/// Whether values pass between functions or regions.
bool isStructured(ModuleOp module) {
  auto nests = [](Operation &op) { return op.getNumRegions() != 0 || isa<CallOpInterface>(op); };
  return llvm::any_of(module.getOps<func::FuncOp>(), [&](func::FuncOp function) {
    return !function.isPublic() || llvm::any_of(function.getOps(), nests);
  });
}

struct CleanUp : impl::CleanUpPassBase<CleanUp> {
  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet all(context);
    context->getLoadedDialect<TF::TFDialect>()->getCanonicalizationPatterns(all);
    patterns = std::move(all);
    return success();
  }

  /// Returns whether that changed anything.
  bool canonicalize() {
    auto oneSweep = GreedyRewriteConfig()
                        .setMaxIterations(1)
                        .setUseTopDownTraversal()
                        .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled)
                        .enableConstantCSE(false);
    return failed(applyPatternsGreedily(getOperation(), patterns, oneSweep));
  }

  void runOnOperation() override {
    // Each round can settle one more level of branches on constants.
    constexpr int kMaxRounds = 100;
    ModuleOp module = getOperation();
    OpPassManager acrossFunctions(ModuleOp::getOperationName());
    acrossFunctions.addPass(createInlineCallsPass());
    acrossFunctions.addPass(createSymbolDCEPass());
    acrossFunctions.addPass(createRemoveUnusedValuesPass());

    bool changed = true;
    for (int round = 0; changed && round < kMaxRounds; ++round) {
      mergeEqualOps(module);
      changed = canonicalize();
      if (!isStructured(module))
        continue;
      OperationFingerPrint before(module);
      if (failed(runPipeline(acrossFunctions, module)))
        return signalPassFailure();
      changed |= before != OperationFingerPrint(module);
    }
  }

  FrozenRewritePatternSet patterns;
};

} // namespace
} // namespace mlir::tfx
