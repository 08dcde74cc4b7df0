#include "LoadModel.h"

#include "InnerCut.h"
#include "mlir/IR/Verifier.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"
#include "tfx/SavedModel/FrozenModel.h"
#include "tfx/Tools/Files.h"
#include "tfx/Tools/Heap.h"
#include "tfx/Transforms/Asserts.h"
#include "tfx/Transforms/WeightFolded.h"

namespace mlir::tfx {
namespace {

using namespace tf_saved_model;

class Loader {
public:
  Loader(const ModelFlags &flags, const ModelFiles &files, const SavedModelOptions &options,
         Pipeline simplify, LoadedModel &model)
      : flags(flags), files(files), options(options), simplify(simplify), model(model),
        module(*model.module) {}

  LogicalResult run(const InputShapes &shapes) {
    InputShapes outerShapes;
    InputShapes innerShapes;
    for (const auto &[key, shape] : shapes) {
      if (model.shapesOfFixedInputs.contains(key))
        continue;
      bool isInner =
          llvm::any_of(model.innerInputs, [&](StringRef name) { return isSameTensor(name, key); });
      (isInner ? innerShapes : outerShapes).emplace_back(getFirstKey(key), shape);
    }
    model.droppedAsserts = flags.dropAsserts ? countAsserts(module) : 0;
    if (flags.dropAsserts && failed(runPass(module, createDropAssertsPass())))
      return failure();
    countVariables();
    inferCutShapes(outerShapes);
    bool cutsInside = !model.innerInputs.empty() || !model.innerOutputs.empty();
    if (failed(cutsInside ? cutInside(outerShapes, innerShapes)
                          : setShapes(module, outerShapes, options.inputs)) ||
        failed(runPasses(module, simplify)) || failed(embedAssets()) || failed(applyPatterns()))
      return failure();
    return verify(module);
  }

private:
  std::string getFirstKey(const std::string &key) {
    for (const ModelSignature &signature : getModelSignatures(module))
      for (const ModelPort &input : signature.inputs)
        if (llvm::is_contained(input.otherKeys, key))
          return input.key;
    return key;
  }

  /// A frozen graph seldom states its shapes. Those at the cuts follow from the part that went.
  void inferCutShapes(InputShapes &shapes) {
    SavedModelOptions front = options;
    front.inputs.clear();
    front.outputs.clear();
    std::vector<ModelSignature> signatures = getModelSignatures(module);
    for (const ModelPort &port : signatures[0].inputs)
      if (!port.type.hasRank() &&
          llvm::any_of(options.inputs,
                       [&](StringRef name) { return isSameTensor(name, port.key); }) &&
          !llvm::is_contained(llvm::make_first_range(shapes), port.key))
        front.outputs.push_back(port.key);
    if (front.outputs.empty())
      return;
    // That part need not be fit to freeze.
    ScopedDiagnosticHandler quiet(module.getContext(), [](Diagnostic &) { return success(); });
    ImportedModel probe = importSavedModel(files, module.getLoc(), front);
    if (!probe.module || failed(runPasses(*probe.module, simplify)))
      return;
    signatures = getModelSignatures(*probe.module);
    for (const ModelPort &port : signatures[0].outputs)
      if (port.type.hasRank())
        shapes.emplace_back(port.key, spellShape(port.type.getShape()));
  }

  void countVariables() {
    SymbolTable symbols(module);
    model.variables.clear();
    for (auto function : module.getOps<func::FuncOp>())
      for (auto [argument, tensor] : getBoundInputs<GlobalTensorOp>(function, symbols))
        if (ElementsAttr value = tensor.getValueAttr())
          model.variables[tensor.getSymNameAttr()] =
              value.getNumElements() * tf_type::getElementBytes(value.getElementType());
  }

  LogicalResult cutInside(const InputShapes &outerShapes, const InputShapes &innerShapes) {
    InnerCut cut(flags.model, options, simplify, model);
    if (failed(cut.run(outerShapes, innerShapes)))
      return failure();
    module = *model.module;
    if (!cut.isFrozen)
      countVariables();
    return success();
  }

  /// It comes after inlining, since a function may be given several assets.
  LogicalResult embedAssets() {
    auto getAssets = [&] {
      return llvm::map_to_vector(module.getOps<AssetOp>(),
                                 [](AssetOp asset) { return asset.getFilename(); });
    };
    SmallVector<StringRef> before = getAssets();
    auto embed = [&](OpPassManager &manager) {
      manager.addPass(createEmbedAssetsPass({.savedModelDir = files.folder}));
      simplify(manager);
      manager.addPass(createEmbedAssetsPass({.savedModelDir = files.folder}));
    };
    if (!before.empty() && failed(runPasses(module, embed)))
      return failure();
    SmallVector<StringRef> after = getAssets();
    for (StringRef name : before)
      if (!llvm::is_contained(after, name))
        model.embeddedAssets.push_back(name.str());
    return success();
  }

  /// They see the frozen graph, and what they compute from weights is then folded.
  LogicalResult applyPatterns() {
    const SmallVector<std::string> &paths = flags.patterns.getRewriteFiles();
    return paths.empty() ? success() : runPasses(module, [&](OpPassManager &manager) {
      DecomposeResourceOpsPassOptions chosen;
      chosen.only = paths;
      manager.addPass(createDecomposeResourceOpsPass(chosen));
      simplify(manager);
    });
  }

  const ModelFlags &flags;
  const ModelFiles &files;
  const SavedModelOptions &options;
  Pipeline simplify;
  LoadedModel &model;
  ModuleOp module;
};

} // namespace

LogicalResult runPasses(ModuleOp module, Pipeline addPasses) {
  PassManager manager(module.getContext());
  manager.enableVerifier(false);
  addPasses(manager);
  return manager.run(module);
}

LogicalResult runPass(ModuleOp module, std::unique_ptr<Pass> pass) {
  return runPasses(module, [&](OpPassManager &manager) { manager.addPass(std::move(pass)); });
}

LogicalResult loadModel(const ModelFlags &flags, const ModelFiles &files, SavedModelOptions options,
                        Pipeline simplify, MLIRContext &context, LoadedModel &model) {
  avoidPageFaults();
  InputShapes shapes;
  if (failed(report(flags.model, flags.readOptions(options))) ||
      failed(report(flags.model, flags.readShapes().moveInto(shapes))))
    return failure();
  for (const auto &[key, shape] : shapes)
    options.inputShapes[key] = readSizes(shape);
  static_cast<ImportedModel &>(model) = importSavedModel(files, UnknownLoc::get(&context), options);
  if (!model.module || !hasSemantics(*model.module))
    return success(static_cast<bool>(model.module));
  context.registerActionHandler(
      [dropPages = model.dropPages](function_ref<void()> run, const tracing::Action &action) {
        run();
        if (isa<WeightFolded>(action))
          dropPages();
      });
  return Loader(flags, files, options, simplify, model).run(shapes);
}

} // namespace mlir::tfx
