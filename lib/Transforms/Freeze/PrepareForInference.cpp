#include "InferencePatterns.h"
#include "XlaMeaning.h"
#include "tfx/Analysis/Effects.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/Queries.h"
#include "tfx/Dialect/TFGraphOps.h"
#include "tfx/Dialect/TFNetworkOps.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Dialect/Traits.h"
#include "tfx/Dialect/Windows.h"
#include "tfx/Passes.h"
#include "tfx/Rewrite/Vocabulary.h"
#include "tfx/Support/EntryNames.h"
#include "tfx/Support/Nodes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_PREPAREFORINFERENCEPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_saved_model;
using TF::isSet;

/// Writes the signature's keys to `tf.entry_function`, from where the exporter takes its names.
void nameByKeys(func::FuncOp function) {
  EntryNames names = EntryNames::fromKeys(function);
  for (std::string &name : llvm::concat<std::string>(names.inputs, names.outputs))
    name += ":0";
  names.controlOutputs = EntryNames(function).controlOutputs;
  names.setOn(function);
}

void dropTrainingAndRuntimeHints(Operation *op) {
  for (StringRef name : {"_class", "_lower_using_switch_merge"})
    op->removeDiscardableAttr(name);
  // Inlining may rename the node, and so part it from the others that mean the same table.
  auto shared = op->getAttrOfType<StringAttr>("shared_name");
  if (isSet(op, "use_node_name_sharing") && (!shared || shared.empty()) &&
      !getNodeName(op->getLoc()).empty())
    op->setAttr("shared_name", StringAttr::get(op->getContext(), getNodeName(op->getLoc())));
}

/// Whether the CPU has no kernel for `op`, or one that gives other values than XLA does.
bool needsXla(Operation *op) {
  if (TF::hasTrait(op, TF::trait::SlidesWindow) && TF::DataFormat(op).hasChannelsFirst)
    return true;
  if (isa<TF::Conv3DOp>(op))
    return drr::sizeAt(op->getOperand(0), 4) != drr::sizeAt(op->getOperand(1), 3);
  return TF::hasTrait(op, TF::trait::OfXla) || TF::hasTrait(op, TF::trait::Random) ||
         TF::hasTrait(op, TF::trait::RandomFromSeed);
}

/// Keras wraps some layers in `jit_compile`, and no consumer but TensorFlow takes such a call.
LogicalResult allowInlining(ModuleOp module) {
  SmallVector<func::FuncOp> marked;
  DenseMap<Attribute, SmallVector<Operation *, 1>> markedCalls;
  module.walk([&](CallOpInterface call) {
    if (isSet(call, "_XlaMustCompile") || isSet(call, "_noinline"))
      markedCalls[dyn_cast<SymbolRefAttr>(call.getCallableForCallee())].push_back(call);
  });
  for (auto function : module.getOps<func::FuncOp>())
    if (isSet(function, "tf._noinline") || markedCalls.contains(SymbolRefAttr::get(function)))
      marked.push_back(function);
  if (marked.empty())
    return success();

  DenseSet<Operation *> freed;
  DerivedEffects effects(module);
  for (func::FuncOp function : marked) {
    ArrayRef<Operation *> calls = markedCalls[SymbolRefAttr::get(function)];
    bool isCompiled =
        isSet(function, "tf._XlaMustCompile") ||
        llvm::any_of(calls, [](Operation *call) { return isSet(call, "_XlaMustCompile"); });
    Operation *obstacle = nullptr;
    SmallVector<func::FuncOp> code = {function};
    if (isCompiled) {
      code.append(getReachableFunctions({function}));
      for (func::FuncOp part : code)
        part.walk([&](Operation *op) { obstacle = !obstacle && needsXla(op) ? op : obstacle; });
    }
    if (obstacle) {
      emitWarning(obstacle->getLoc()) << SymbolRefAttr::get(function) << " stays a call: its '"
                                      << obstacle->getName() << "' needs XLA";
      continue;
    }
    // The calls of a function that TensorFlow does not inline share its generators.
    if (effects.get(function) & DerivedEffects::Seeded)
      continue;
    freed.insert(function);
    function->removeDiscardableAttr("tf._noinline");
    for (Operation *call : calls)
      call->removeDiscardableAttr("_noinline");
  }
  return takeOverFromXla(module, [&](func::FuncOp function) { return freed.contains(function); });
}

LogicalResult dropGradientStops(ModuleOp module) {
  DenseSet<Operation *> differentiated = getDifferentiatedFunctions(module);
  SmallVector<Operation *> stops;
  module.walk([&](Operation *op) {
    if (isa<TF::StopGradientOp, TF::PreventGradientOp>(op) &&
        !differentiated.contains(op->getParentOfType<func::FuncOp>()))
      stops.push_back(op);
  });
  return applyInferencePatterns(stops);
}

struct PrepareForInference : impl::PrepareForInferencePassBase<PrepareForInference> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    // By a second run, a mark is that of the limit on inlining.
    if ((!module->hasAttr(TFXDialect::kForInference) && failed(allowInlining(module))) ||
        failed(dropGradientStops(module)))
      return signalPassFailure();
    module->setAttr(TFXDialect::kForInference, UnitAttr::get(&getContext()));
    module.walk(dropTrainingAndRuntimeHints);
    llvm::for_each(getSignatureFunctions(module), nameByKeys);
  }
};

} // namespace
} // namespace mlir::tfx
