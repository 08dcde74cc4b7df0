#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "tfx/Passes.h"
#include "tfx/Transforms/Decompose.h"

namespace mlir::tfx {
namespace {

namespace cl = llvm::cl;

struct FreezeFlags : PassPipelineOptions<FreezeFlags> {
  Option<bool> allowMutableTensors{
      *this, "allow-mutable-tensors",
      cl::desc("Keep mutable tensors instead of failing (default: false)")};
};

struct InferenceFlags : FreezeFlags {
  Option<std::string> target{
      *this, "for", cl::desc("The program that takes the graph, such as opencv (default: none)")};
};

struct PureFunctionFlags : PassPipelineOptions<PureFunctionFlags> {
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
  ListOption<std::string> keepVariables{
      *this, "keep-variables",
      cl::desc("Make these variables arguments even if nothing writes them (default: none)")};
};

struct ToLinalgFlags : PassPipelineOptions<ToLinalgFlags> {
  Option<bool> dropAsserts{*this, "drop-asserts",
                           cl::desc("Make no checks at run time (default: false)")};
};

void addLegalize(OpPassManager &manager, StringRef target, bool isQuiet) {
  LegalizePassOptions options;
  options.target = target;
  options.quiet = isQuiet;
  manager.addPass(createLegalizePass(options));
}

} // namespace

void buildFreezePipeline(OpPassManager &manager, const FreezeOptions &options) {
  manager.addPass(createOptimizeGlobalTensorsPass({.includeExported = true}));
  manager.addPass(
      createFreezeGlobalTensorsPass({.allowMutableTensors = options.allowMutableTensors}));
}

void buildInferencePipeline(OpPassManager &manager, const FreezeOptions &options) {
  auto simplify = [&](bool isFirst) {
    manager.addNestedPass<func::FuncOp>(createGraphPruningPass());
    manager.addPass(createFlattenGraphsPass());
    // Before inlining, it still shows which functions were traced for other shapes.
    if (isFirst)
      manager.addPass(createShapeInferencePass({.dropStale = true}));
    manager.addPass(createCleanUpPass(
        {.sharesWeights = true,
         .unobservedWrites = !options.keepsAllWrites && !options.keepsUnreadVariables,
         .infersShapes = !isFirst}));
  };
  if (const Target *target = findTarget(options.target); target && target->dropsAsserts)
    manager.addPass(createDropAssertsPass());
  manager.addPass(createPrepareForInferencePass());
  manager.addPass(createPrepareForInliningPass());
  // Dead writes hinder freezing, and what is frozen can show more writes to be dead.
  simplify(/*isFirst=*/true);
  manager.addPass(createOptimizeGlobalTensorsPass({.includeExported = true}));
  manager.addPass(
      createFreezeGlobalTensorsPass({.allowMutableTensors = true, .reportKept = false}));
  if (!options.keepsAllWrites)
    manager.addPass(createFoldSettledVariablesPass());
  simplify(/*isFirst=*/false);
  manager.addPass(createRemoveDropoutPass());
  manager.addPass(createDropUnusedTablesPass());
  buildFreezePipeline(manager, options);
  simplify(/*isFirst=*/false);
  // A target's rewrites see the model's own ops, and may leave scales and shifts to fold.
  auto cleanUp = [&] { manager.addPass(createCleanUpPass({.sharesWeights = true})); };
  if (!options.target.empty()) {
    addLegalize(manager, options.target, /*isQuiet=*/true);
    cleanUp();
  }
  manager.addPass(createFoldIntoWeightsPass());
  cleanUp();
}

void buildPureFunctionPipeline(OpPassManager &manager,
                               DecomposeResourceOpsPassOptions decomposition,
                               StringRef savedModelDir) {
  manager.addPass(createPrepareForInliningPass());
  manager.addNestedPass<func::FuncOp>(createGraphPruningPass());
  manager.addNestedPass<func::FuncOp>(createExecutorToFunctionalPass({.keepUnsupported = true}));
  manager.addPass(createSymbolDCEPass());
  manager.addNestedPass<func::FuncOp>(createFlattenDeviceOpsPass());
  manager.addPass(createFreezeAssetsPass({.savedModelDir = savedModelDir.str()}));
  buildFreezePipeline(manager, {.allowMutableTensors = true});
  manager.addPass(createShapeInferencePass({.dropStale = true}));
  // Inlining comes first, so that patterns see their callers' types and constants. Cleaning up
  // comes last: an unused read may be all that gives a handle its type.
  manager.addPass(createInlineCallsPass());
  manager.addPass(createSymbolDCEPass());
  // Promotion takes this op as it is, also where no pattern could tell its variable's type.
  decomposition.skip.emplace_back("tf.VariableShape");
  manager.addPass(createDecomposeResourceOpsPass(decomposition));
  manager.addPass(createExposeRandomStatePass());
  manager.addPass(createPromoteResourcesToArgsPass());
  manager.addPass(createSavedModelToFunctionsPass());
  manager.addPass(createCleanUpPass({.infersShapes = true}));
  manager.addPass(createVerifyNoHiddenStatePass());
}

void buildToLinalgPipeline(OpPassManager &manager, bool dropsAsserts) {
  manager.addNestedPass<func::FuncOp>(createExecutorToFunctionalPass({.keepUnsupported = true}));
  manager.addPass(createSavedModelToFunctionsPass());
  manager.addPass(createCompleteInterfacePass());
  manager.addPass(createControlFlowToRegionsPass());
  manager.addPass(createCleanUpPass({.infersShapes = true}));
  manager.addPass(createInferShapesByPatternsPass());
  manager.addPass(createTensorListsToTensorsPass());
  LegalizePassOptions core;
  const auto &lowered = findBackEnd("linalg")->loweredOps;
  core.ops.assign(lowered.begin(), lowered.end());
  core.quiet = true;
  manager.addPass(createLegalizePass(core));
  manager.addPass(createCleanUpPass({.infersShapes = true}));
  LowerToLinalgPassOptions lowering;
  lowering.dropAsserts = dropsAsserts;
  manager.addPass(createLowerToLinalgPass(lowering));
}

void registerLoweredDialects(DialectRegistry &registry) {
  for (const BackEnd *backEnd : getBackEnds())
    backEnd->insertDialects(registry);
}

void registerPipelines() {
  // Unlike a pass, a pipeline cannot be registered again.
  if (PassPipelineInfo::lookup("tfx-freeze-pipeline"))
    return;
  PassPipelineRegistration<FreezeFlags>("tfx-freeze-pipeline",
                                        "Freeze a SavedModel as the importer gives it",
                                        [](OpPassManager &manager, const FreezeFlags &flags) {
                                          buildFreezePipeline(manager, {flags.allowMutableTensors});
                                        });
  PassPipelineRegistration<InferenceFlags>(
      "tfx-inference-pipeline", "Freeze, inline and fold a model, for other programs to take",
      [](OpPassManager &manager, const InferenceFlags &flags) {
        buildInferencePipeline(manager, {.allowMutableTensors = flags.allowMutableTensors,
                                         .target = flags.target,
                                         .keepsUnreadVariables = flags.allowMutableTensors});
        if (!flags.target.empty())
          addLegalize(manager, flags.target, /*isQuiet=*/false);
      });
  PassPipelineRegistration<PureFunctionFlags>(
      "tfx-pure-function-pipeline", "Turn functions with variables into pure ones, for a compiler",
      [](OpPassManager &manager, const PureFunctionFlags &flags) {
        if (!flags.keepVariables.empty())
          manager.addPass(createKeepVariablesPass({.names = llvm::to_vector(flags.keepVariables)}));
        buildPureFunctionPipeline(manager,
                                  {.assumeUniqueIndices = flags.assumeUniqueIndices,
                                   .strict = flags.strict,
                                   .trace = flags.trace,
                                   .explain = flags.explain,
                                   .only = llvm::to_vector(flags.only),
                                   .skip = llvm::to_vector(flags.skip),
                                   .with = llvm::to_vector(flags.with)},
                                  flags.savedModelDir);
      });
  PassPipelineRegistration<ToLinalgFlags>("tfx-to-linalg-pipeline",
                                          "Lower pure functions of static shapes to stock MLIR",
                                          [](OpPassManager &manager, const ToLinalgFlags &flags) {
                                            buildToLinalgPipeline(manager, flags.dropAsserts);
                                          });
}

} // namespace mlir::tfx
