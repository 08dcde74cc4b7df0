#include "tfx/Conversion/EntryNames.h"
#include "tfx/Conversion/Nodes.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_PREPAREFORINFERENCEPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_saved_model;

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
  auto byName = op->getAttrOfType<BoolAttr>("use_node_name_sharing");
  auto shared = op->getAttrOfType<StringAttr>("shared_name");
  if (byName && byName.getValue() && (!shared || shared.empty()) &&
      !getNodeName(op->getLoc()).empty())
    op->setAttr("shared_name", StringAttr::get(op->getContext(), getNodeName(op->getLoc())));
}

struct PrepareForInference : impl::PrepareForInferencePassBase<PrepareForInference> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    module->setAttr(kForInference, UnitAttr::get(&getContext()));
    module.walk(dropTrainingAndRuntimeHints);
    SmallVector<func::FuncOp> initializers = getInitializers(module, SymbolTable(module));
    for (auto function : module.getOps<func::FuncOp>())
      if (isExported(function) && !llvm::is_contained(initializers, function))
        nameByKeys(function);
  }
};

} // namespace
} // namespace mlir::tfx
