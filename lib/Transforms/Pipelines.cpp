#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/Passes.h"
#include "tfx/Passes.h"
#include "tfx/Transforms/PureFunctionPipeline.h"

namespace mlir::tfx {
namespace {

struct FreezeFlags : PassPipelineOptions<FreezeFlags> {
  Option<bool> allowMutableTensors{
      *this, "allow-mutable-tensors",
      llvm::cl::desc("Keep mutable tensors instead of failing (default: false)")};
};

/// For callers that need a pass, where a pipeline would do.
struct PipelineAsPass : PassWrapper<PipelineAsPass, OperationPass<ModuleOp>> {
  StringRef getArgument() const override { return "tfx-freeze-pipeline"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    pipeline.getDependentDialects(registry);
  }
  void runOnOperation() override {
    if (failed(runPipeline(pipeline, getOperation())))
      signalPassFailure();
  }

  OpPassManager pipeline{ModuleOp::getOperationName()};
};

void addSimplification(OpPassManager &manager) {
  // Each round can settle one more level of branches on constants.
  constexpr int kMaxRounds = 100;
  auto addRound = [](OpPassManager &round) {
    round.addPass(createInlineCallsPass());
    round.addPass(createSymbolDCEPass());
    round.addPass(createShareWeightsPass());
    // To merge constants here would lose their names. The next pass keeps the first.
    // From the bottom up, each copy in a chain would move all uses of the last one again.
    round.addPass(createCanonicalizerPass(
        GreedyRewriteConfig().enableConstantCSE(false).setUseTopDownTraversal()));
    round.addPass(createMergeEqualOpsPass());
    round.addPass(createRemoveUnusedValuesPass({.unobservedWrites = true}));
  };
  manager.addPass(createCompositeFixedPointPass("Simplify", addRound, kMaxRounds));
}

} // namespace

void buildFreezePipeline(OpPassManager &manager, FreezePipelinePassOptions options) {
  manager.addPass(createOptimizeGlobalTensorsPass({.includeExported = true}));
  manager.addPass(
      createFreezeGlobalTensorsPass({.allowMutableTensors = options.allowMutableTensors}));
}

std::unique_ptr<Pass> createFreezePipelinePass() { return createFreezePipelinePass({}); }

std::unique_ptr<Pass> createFreezePipelinePass(FreezePipelinePassOptions options) {
  auto pass = std::make_unique<PipelineAsPass>();
  buildFreezePipeline(pass->pipeline, options);
  return pass;
}

void buildInferencePipeline(OpPassManager &manager, FreezePipelinePassOptions options) {
  manager.addPass(createPrepareForInferencePass());
  manager.addNestedPass<func::FuncOp>(createGraphPruningPass());
  manager.addNestedPass<func::FuncOp>(createExecutorToFunctionalPass({.keepUnsupported = true}));
  // Dead writes hinder freezing, and what is frozen can show more writes to be dead.
  addSimplification(manager);
  manager.addPass(createOptimizeGlobalTensorsPass({.includeExported = true}));
  manager.addPass(
      createFreezeGlobalTensorsPass({.allowMutableTensors = true, .reportKept = false}));
  addSimplification(manager);
  buildFreezePipeline(manager, options);
  manager.addNestedPass<func::FuncOp>(createGraphPruningPass());
  addSimplification(manager);
}

/// Like a pass, a pipeline may be registered again.
template <typename Flags, typename Builder>
static void registerOnce(StringRef flag, StringRef summary, Builder build) {
  if (!PassPipelineInfo::lookup(flag))
    PassPipelineRegistration<Flags>(flag, summary, build);
}

void registerFreezePipelinePass() {
  registerOnce<FreezeFlags>("tfx-freeze-pipeline", "Freeze a SavedModel as the importer gives it",
                            [](OpPassManager &manager, const FreezeFlags &flags) {
                              buildFreezePipeline(manager, {flags.allowMutableTensors});
                            });
}

void registerPipelines() {
  registerFreezePipelinePass();
  registerPureFunctionPipeline();
  registerOnce<FreezeFlags>("tfx-inference-pipeline",
                            "Freeze, inline and fold a model, for other programs to take",
                            [](OpPassManager &manager, const FreezeFlags &flags) {
                              buildInferencePipeline(manager, {flags.allowMutableTensors});
                            });
}

} // namespace mlir::tfx
