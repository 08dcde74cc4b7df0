#include "tfx/Transforms/PureFunctionPipeline.h"

#include "mlir/Transforms/Passes.h"
#include "tfx/Passes.h"

namespace mlir::tfx {
namespace {

namespace cl = llvm::cl;

struct Flags : PassPipelineOptions<Flags> {
  Option<bool> assumeUniqueIndices{
      *this, "assume-unique-indices",
      cl::desc("Decompose sparse optimizers even if their indices may repeat (default: false)")};
  Option<bool> strict{*this, "strict",
                      cl::desc("Stop at the first op that is not decomposed (default: false)")};
  Option<bool> trace{
      *this, "trace",
      cl::desc("Add a remark that names each pattern that is applied (default: false)")};
  Option<bool> explain{
      *this, "explain",
      cl::desc("Add a remark for each pattern that is tried and does not apply (default: false)")};
  ListOption<std::string> only{
      *this, "only", cl::desc("Use only these ops' patterns, patterns or families (default: all)")};
  ListOption<std::string> skip{*this, "skip", cl::desc("Do not use these (default: none)")};
  ListOption<std::string> with{*this, "with",
                               cl::desc("Turn on these opt-in families, or `all` (default: none)")};
  Option<std::string> savedModelDir{
      *this, "saved-model-dir",
      cl::desc("The folder that asset paths are relative to (default: none)")};
};

} // namespace

void buildPureFunctionPipeline(OpPassManager &manager,
                               const DecomposeResourceOpsPassOptions &decomposition,
                               StringRef savedModelDir) {
  manager.addNestedPass<func::FuncOp>(createGraphPruningPass());
  manager.addNestedPass<func::FuncOp>(createExecutorToFunctionalPass({.keepUnsupported = true}));
  manager.addPass(createSymbolDCEPass());
  manager.addNestedPass<func::FuncOp>(createFlattenDeviceOpsPass());
  manager.addPass(createFreezeAssetsPass({.savedModelDir = savedModelDir.str()}));
  buildFreezePipeline(manager, {.allowMutableTensors = true});
  // Inlining comes first, so that patterns see their callers' types and constants. Cleaning up
  // comes last: an unused read may be all that gives a handle its type.
  manager.addPass(createInlineCallsPass());
  manager.addPass(createSymbolDCEPass());
  // Promotion takes this op as it is, also where no pattern could tell its variable's type.
  DecomposeResourceOpsPassOptions options = decomposition;
  options.skip.emplace_back("tf.VariableShape");
  manager.addPass(createDecomposeResourceOpsPass(options));
  manager.addPass(createExposeRandomStatePass());
  manager.addPass(createPromoteResourcesToArgsPass());
  manager.addPass(createSavedModelToFunctionsPass());
  manager.addPass(createCleanUpPass());
  manager.addPass(createVerifyNoHiddenStatePass());
}

void buildPureFunctionPipeline(OpPassManager &manager) { buildPureFunctionPipeline(manager, {}); }

void registerPureFunctionPipeline() {
  constexpr StringRef kFlag = "tfx-pure-function-pipeline";
  if (PassPipelineInfo::lookup(kFlag))
    return;
  PassPipelineRegistration<Flags>(
      kFlag, "Turn functions with variables into pure ones, for a compiler",
      [](OpPassManager &manager, const Flags &flags) {
        DecomposeResourceOpsPassOptions decomposition;
        decomposition.assumeUniqueIndices = flags.assumeUniqueIndices;
        decomposition.strict = flags.strict;
        decomposition.trace = flags.trace;
        decomposition.explain = flags.explain;
        decomposition.only = llvm::to_vector(flags.only);
        decomposition.skip = llvm::to_vector(flags.skip);
        decomposition.with = llvm::to_vector(flags.with);
        buildPureFunctionPipeline(manager, decomposition, flags.savedModelDir);
      });
}

} // namespace mlir::tfx
