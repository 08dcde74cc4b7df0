#include "State.h"

#include "mlir/IR/Verifier.h"
#include "tfx/Dialect/TFArrayOps.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Dialect/TFVariableOps.h"
#include "tfx/Passes.h"
#include "tfx/SavedModel/FrozenModel.h"

namespace mlir::tfx {

using namespace tf_saved_model;

/// A large `tf.zeros` is a Fill, which is not folded.
static ElementsAttr findConstant(Value value) {
  auto fill = value.getDefiningOp<TF::FillOp>();
  if (!fill)
    return TF::getConstantTensor(value);
  auto sizes = dyn_cast_or_null<DenseIntElementsAttr>(TF::getConstantTensor(fill->getOperand(0)));
  auto element =
      dyn_cast_or_null<DenseIntOrFPElementsAttr>(TF::getConstantTensor(fill->getOperand(1)));
  if (!sizes || !element || !element.isSplat() ||
      llvm::any_of(sizes, [](const APInt &size) { return size.isNegative(); }))
    return nullptr;
  auto shape = llvm::map_to_vector(sizes, [](const APInt &size) { return size.getSExtValue(); });
  return element.resizeSplat(element.getType().clone(shape));
}

/// An initializer's assignment of a constant counts as the variable's value, and goes.
static LogicalResult takeInitialValues(ModuleOp module,
                                       DenseMap<StringAttr, ElementsAttr> &values) {
  for (auto tensor : module.getOps<GlobalTensorOp>())
    values[tensor.getSymNameAttr()] = tensor.getValueAttr();
  SymbolTable symbols(module);
  for (func::FuncOp initializer : getInitializers(module, symbols)) {
    BitVector taken(initializer.getNumArguments());
    for (auto [handle, tensor] : getBoundInputs<GlobalTensorOp>(initializer, symbols)) {
      auto assign =
          handle.hasOneUse() ? dyn_cast<TF::AssignVariableOp>(*handle.user_begin()) : nullptr;
      ElementsAttr value = assign ? findConstant(assign->getOperand(1)) : nullptr;
      if (!value)
        return emitError(tensor.getLoc(),
                         "--state-as-io cannot take this variable, since the model computes with "
                         "it when it is loaded; --allow-mutable-tensors keeps it");
      values[tensor.getSymNameAttr()] = value;
      assign.erase();
      taken.set(handle.getArgNumber());
    }
    (void)initializer.eraseArguments(taken);
  }
  return success();
}

LogicalResult turnStateIntoPorts(ModuleOp module, Pipeline simplify,
                                 std::vector<StateVariable> &state) {
  DenseMap<StringAttr, ElementsAttr> values;
  if (failed(takeInitialValues(module, values)))
    return failure();
  if (values.empty())
    return success();
  if (failed(runPasses(module, [](OpPassManager &manager) {
        DecomposeResourceOpsPassOptions decomposition;
        // Promotion takes this op as it is.
        decomposition.skip = {"tf.VariableShape"};
        manager.addNestedPass<func::FuncOp>(
            createExecutorToFunctionalPass({.keepUnsupported = true}));
        manager.addPass(createDecomposeResourceOpsPass(decomposition));
        manager.addPass(createPromoteResourcesToArgsPass());
      })))
    return failure();

  // The exporter would make attributes of the Placeholders from these.
  for (ModelSignature &signature : getModelSignatures(module)) {
    for (unsigned index : llvm::seq(signature.function.getNumArguments())) {
      auto name =
          cast_or_null<StringAttr>(signature.function.removeArgAttr(index, "tf.resource_name"));
      auto output =
          cast_or_null<IntegerAttr>(signature.function.removeArgAttr(index, "tf.aliasing_output"));
      if (name)
        state.push_back({name, signature.name, signature.inputs[index].key,
                         output ? signature.outputs[output.getInt()].key : "",
                         values.lookup(name)});
    }
  }
  return success(succeeded(runPasses(module, simplify)) && succeeded(verify(module)));
}

} // namespace mlir::tfx
