#include "LoadModel.h"

#include "NodeNames.h"
#include "mlir/IR/Verifier.h"
#include "tfx/Conversion/Nodes.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"
#include "tfx/SavedModel/FrozenModel.h"
#include "tfx/Tools/Files.h"
#include "tfx/Transforms/Asserts.h"
#include "tfx/Transforms/WeightFolded.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {
namespace {

using namespace tf_saved_model;

StringRef getNode(StringRef tensor) { return tensor.split(':').first; }

bool isSameTensor(StringRef name, StringRef key) {
  name.consume_back(":0");
  return name == key;
}

void flatten(OpPassManager &manager) {
  manager.addNestedPass<func::FuncOp>(createGraphPruningPass());
  manager.addNestedPass<func::FuncOp>(createExecutorToFunctionalPass({.keepUnsupported = true}));
}

class Loader {
public:
  Loader(const ModelFlags &flags, const ModelFiles &files, const SavedModelOptions &options,
         Pipeline simplify, LoadedModel &model)
      : flags(flags), files(files), options(options), simplify(simplify), model(model),
        module(*model.module) {}

  LogicalResult run(ArrayRef<std::pair<std::string, std::string>> shapes) {
    SmallVector<std::string> outerShapes;
    SmallVector<std::string> innerShapes;
    for (const auto &[key, shape] : shapes) {
      bool isInner =
          llvm::any_of(model.innerInputs, [&](StringRef name) { return isSameTensor(name, key); });
      (isInner ? innerShapes : outerShapes).push_back(getFirstKey(key) + ":" + shape);
    }
    model.droppedAsserts = flags.dropAsserts ? countAsserts(module) : 0;
    if (flags.dropAsserts && failed(runPass(module, createDropAssertsPass())))
      return failure();
    countVariables();
    inferCutShapes(outerShapes);
    if (failed(setShapes(outerShapes)) || failed(cutInside()) || failed(setShapes(innerShapes)) ||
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

  /// What a cut had, such as the batch size of training, does not bind the user.
  void openCutInput(StringRef key, StringRef shape) {
    if (llvm::none_of(options.inputs, [&](StringRef name) { return isSameTensor(name, key); }))
      return;
    SmallVector<StringRef> given;
    shape.split(given, 'x');
    ModelSignature signature = getModelSignatures(module)[0];
    for (auto [port, argument] : llvm::zip(signature.inputs, signature.function.getArguments())) {
      if (port.key != key || port.type != argument.getType() || !port.type.hasRank())
        continue;
      SmallVector<int64_t> sizes(port.type.getShape());
      for (auto [size, text] : llvm::zip(sizes, given))
        size = text == "?" || text == "-1" ? size : ShapedType::kDynamic;
      argument.setType(port.type.clone(sizes));
    }
    signature.function.setFunctionType(
        FunctionType::get(module.getContext(), signature.function.front().getArgumentTypes(),
                          signature.function.getResultTypes()));
  }

  LogicalResult setShapes(const SmallVector<std::string> &shapes) {
    for (StringRef entry : shapes)
      openCutInput(entry.rsplit(':').first, entry.rsplit(':').second);
    return runPass(module, createSetInputShapesPass({.shapes = shapes}));
  }

  /// A frozen graph seldom states its shapes. Those at the cuts follow from the part that went.
  void inferCutShapes(SmallVectorImpl<std::string> &shapes) {
    SavedModelOptions front = options;
    front.inputs.clear();
    front.outputs.clear();
    std::vector<ModelSignature> signatures = getModelSignatures(module);
    for (const ModelPort &port : signatures[0].inputs)
      if (!port.type.hasRank() &&
          llvm::any_of(options.inputs,
                       [&](StringRef name) { return isSameTensor(name, port.key); }) &&
          llvm::none_of(shapes,
                        [&](StringRef entry) { return entry.rsplit(':').first == port.key; }))
        front.outputs.push_back(port.key);
    if (front.outputs.empty())
      return;
    // That part need not be fit to freeze.
    ScopedDiagnosticHandler quiet(module.getContext(), [](Diagnostic &) { return success(); });
    ImportedModel probe = importSavedModel(files, module.getLoc(), front);
    if (!probe.module || failed(runPasses(*probe.module, simplify)))
      return;
    signatures = getModelSignatures(*probe.module);
    for (const ModelPort &port : signatures[0].outputs) {
      if (!port.type.hasRank())
        continue;
      auto spell = [](int64_t size) {
        return ShapedType::isDynamic(size) ? "?" : std::to_string(size);
      };
      shapes.push_back(port.key + ":" +
                       llvm::join(llvm::map_to_vector(port.type.getShape(), spell), "x"));
    }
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

  /// A name is looked for as the model has it, with the calls inlined and nothing folded away. If
  /// that fails, all names are taken as the frozen graph has them.
  LogicalResult cutInside() {
    auto names = llvm::to_vector(llvm::concat<std::string>(model.innerInputs, model.innerOutputs));
    if (names.empty())
      return success();
    OwningOpRef<ModuleOp> inlined = module.clone();
    if (failed(runPasses(*inlined, [](OpPassManager &manager) {
          manager.addPass(createPrepareForInliningPass());
          flatten(manager);
          manager.addPass(createInlineCallsPass());
        })))
      return failure();
    llvm::StringMap<unsigned> counts;
    for (Operation &op : getModelSignatures(*inlined)[0].function.getOps())
      ++counts[getNodeName(op.getLoc())];
    bool areAllThere =
        llvm::all_of(names, [&](StringRef name) { return counts[getNode(name)] == 1; });
    if (areAllThere) {
      module = *inlined;
      model.module = std::move(inlined);
    } else if (failed(runPasses(module, simplify)) || failed(takeFrozenNames(names)) ||
               failed(runPasses(module, flatten))) {
      return failure();
    }

    model.uncut = module.clone();
    CutGraphPassOptions cut;
    cut.inputs.assign(model.innerInputs.begin(), model.innerInputs.end());
    if (!model.innerOutputs.empty())
      cut.outputs.assign(options.outputs.begin(), options.outputs.end());
    if (failed(runPass(module, createCutGraphPass(cut))))
      return failure();
    if (areAllThere)
      countVariables();
    return success();
  }

  LogicalResult takeFrozenNames(ArrayRef<std::string> wanted) {
    std::optional<std::vector<NamedNode>> nodes = findFrozenNodes(module);
    if (!nodes)
      return failure();
    ModelSignature signature = getModelSignatures(module)[0];
    signature.function.getBody().walk(
        [](Operation *op) { op->setLoc(UnknownLoc::get(op->getContext())); });
    std::vector<StringRef> names;
    for (const NamedNode &node : *nodes) {
      names.emplace_back(node.name);
      if (node.op)
        node.op->setLoc(NameLoc::get(StringAttr::get(module.getContext(), node.name)));
    }
    auto keys =
        llvm::map_to_vector(signature.outputs, [](const ModelPort &port) { return port.key; });
    for (StringRef name : wanted)
      if (!llvm::is_contained(names, getNode(name)))
        return report(flags.model, reportUnknownNode(getNode(name), names, keys));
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
  std::vector<std::pair<std::string, std::string>> shapes;
  if (failed(report(flags.model, flags.readOptions(options))) ||
      failed(report(flags.model, flags.readShapes().moveInto(shapes))))
    return failure();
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
