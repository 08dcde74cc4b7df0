#include "mlir/IR/TypeUtilities.h"
#include "mlir/Pass/PassManager.h"
#include "tfx/Dialect/TFArrayOps.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Dialect/TFVariableOps.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_STATEASIOPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_saved_model;

/// A large `tf.zeros` is a Fill, which is not folded.
ElementsAttr findConstantOrFill(Value value) {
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
LogicalResult takeInitialValues(ModuleOp module) {
  SymbolTable symbols(module);
  for (func::FuncOp initializer : getInitializers(module, symbols)) {
    BitVector taken(initializer.getNumArguments());
    for (auto [handle, tensor] : getBoundInputs<GlobalTensorOp>(initializer, symbols)) {
      taken.set(handle.getArgNumber());
      if (handle.use_empty())
        continue;
      auto assign =
          handle.hasOneUse() ? dyn_cast<TF::AssignVariableOp>(*handle.user_begin()) : nullptr;
      ElementsAttr value = assign ? findConstantOrFill(assign->getOperand(1)) : nullptr;
      if (!value || failed(verifyCompatibleShape(tensor.getType(), value.getType())))
        return emitError(tensor.getLoc(),
                         "--state-as-io cannot take this variable, since the model computes with "
                         "it when it is loaded; --allow-mutable-tensors keeps it");
      tensor.setValueAttr(value);
      assign.erase();
    }
    (void)initializer.eraseArguments(taken);
  }
  return success();
}

struct StateAsIo : impl::StateAsIoPassBase<StateAsIo> {
  StateAsIo() {
    DecomposeResourceOpsPassOptions decomposition;
    // Promotion takes this op as it is.
    decomposition.skip = {"tf.VariableShape"};
    promotion.addNestedPass<func::FuncOp>(
        createExecutorToFunctionalPass({.keepUnsupported = true}));
    promotion.addPass(createDecomposeResourceOpsPass(decomposition));
    promotion.addPass(createPromoteResourcesToArgsPass());
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    promotion.getDependentDialects(registry);
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (module.getOps<GlobalTensorOp>().empty())
      return markAllAnalysesPreserved();
    if (failed(takeInitialValues(module)) || failed(runPipeline(promotion, module)))
      signalPassFailure();
  }

  OpPassManager promotion{ModuleOp::getOperationName()};
};

} // namespace
} // namespace mlir::tfx
