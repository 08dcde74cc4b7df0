#include "BoundTensors.h"
#include "Transforms/Utils/Editing.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_OPTIMIZEGLOBALTENSORSPASS
#include "tfx/Passes.h.inc"

namespace {

using tf_saved_model::GlobalTensorOp;

void eraseUnusedBoundInputs(func::FuncOp function) {
  BitVector unused(function.getNumArguments());
  for (BlockArgument argument : function.getArguments()) {
    if (!function.getArgAttr(argument.getArgNumber(), tf_saved_model::kBoundInput))
      continue;
    // The importer casts every handle, used or not.
    for (Operation *user : llvm::make_early_inc_range(argument.getUsers()))
      if (isa<TF::CastOp>(user) && user->use_empty() && user->getParentOp() == function)
        user->erase();
    unused[argument.getArgNumber()] = argument.use_empty();
  }
  eraseArguments(function, unused);
}

/// An immutable tensor needs a static shape. Its users keep the handle type that they had.
void takeShapeOfValue(const TensorUses &uses) {
  GlobalTensorOp tensor = uses.tensor;
  tensor.setType(
      cast<TensorType>(tensor.getType()).clone(tensor.getValueAttr().getShapedType().getShape()));
  for (BlockArgument argument : uses.arguments) {
    auto builder = OpBuilder::atBlockBegin(argument.getOwner());
    auto cast =
        TF::CastOp::create(builder, argument.getLoc(), argument.getType(), argument, BoolAttr());
    argument.replaceAllUsesExcept(cast, cast);
    argument.setType(tensor.getHandleType());
  }
}

struct OptimizeGlobalTensors : impl::OptimizeGlobalTensorsPassBase<OptimizeGlobalTensors> {
  using Base::Base;

  bool mayChange(GlobalTensorOp tensor) {
    return !tensor->hasAttr(TFXDialect::kKept) &&
           (includeExported || !tf_saved_model::isExported(tensor));
  }

  void markImmutable(ModuleOp module) {
    uint64_t marked = 0;
    for (TensorUses &uses : findTensorUses(module, HandleFlow(module))) {
      GlobalTensorOp tensor = uses.tensor;
      if (!tensor.getIsMutable() || uses.writer || !tensor.getValueAttr() || !mayChange(tensor) ||
          !tensor.getValueAttr().getShapedType().hasStaticShape())
        continue;
      if (!cast<TensorType>(tensor.getType()).hasStaticShape())
        takeShapeOfValue(uses);
      tensor.setIsMutable(false);
      ++marked;
    }
    numMarked += marked;
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!tf_saved_model::hasSemantics(module))
      return markAllAnalysesPreserved();

    if (includeExported)
      resolveInitialStrings(module);
    markImmutable(module);
    for (auto function : module.getOps<func::FuncOp>()) {
      if (function.isExternal() || !tf_saved_model::isExported(function))
        continue;
      function.setType(FunctionType::get(&getContext(), function.front().getArgumentTypes(),
                                         function.getResultTypes()));
      eraseUnusedBoundInputs(function);
    }

    DenseSet<StringAttr> referenced = getReferencedNames(module);
    uint64_t erased = 0;
    for (auto tensor : llvm::make_early_inc_range(module.getOps<GlobalTensorOp>())) {
      if (mayChange(tensor) && !referenced.contains(tensor.getSymNameAttr())) {
        tensor.erase();
        ++erased;
      }
    }
    numErased += erased;
  }

  tfx::Statistic numMarked{this, "marked-immutable", "Tensors that became immutable"};
  tfx::Statistic numErased{this, "erased", "Unused tensors that were dropped"};
};

} // namespace
} // namespace mlir::tfx
