#include "mlir/Pass/PassManager.h"
#include "tfx/Passes.h"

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
  buildFreezePipeline(manager, options);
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

void registerPipelines() { registerFreezePipelinePass(); }

} // namespace mlir::tfx
