#include "BoundTensors.h"
#include "Transforms/Utils/Editing.h"
#include "ValueSources.h"
#include "mlir/Pass/PassManager.h"
#include "tfx/Dialect/Queries.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Dialect/TFVariableOps.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_FOLDSETTLEDVARIABLESPASS
#include "tfx/Passes.h.inc"

namespace {

using tf_saved_model::GlobalTensorOp;

void replaceReads(ModuleOp module, const DenseSet<StringAttr> &names) {
  ValueSources sources(module);
  SmallVector<std::pair<TF::ReadVariableOp, GlobalTensorOp>> reads;
  module.walk([&](TF::ReadVariableOp read) {
    // In a graph, the handle's edge may be what keeps the read in its branch.
    auto tensor = dyn_cast_or_null<GlobalTensorOp>(sources.findBound(read->getOperand(0)));
    if (tensor && names.contains(tensor.getSymNameAttr()) &&
        !read->getParentOfType<tf_executor::GraphOp>() &&
        tf_type::areCastCompatible(tensor.getValueAttr().getType(), read.getType()))
      reads.emplace_back(read, tensor);
  });
  for (auto [read, tensor] : reads) {
    OpBuilder builder(read);
    Value value = TF::ConstOp::create(builder, read.getLoc(), tensor.getValueAttr());
    read.replaceAllUsesWith(castIfNeeded(builder, read.getLoc(), value, read.getType()));
    read.erase();
  }
}

struct FoldSettledVariables : impl::FoldSettledVariablesPassBase<FoldSettledVariables> {
  // If no write runs while the variables have their saved values, they have those for good. So
  // assume that of all, and give it up for those that are still written then.
  void runOnOperation() override {
    constexpr int64_t kMaxElements = 8;
    constexpr int kMaxTrials = 8;
    ModuleOp module = getOperation();
    DenseSet<StringAttr> settled;
    for (auto tensor : module.getOps<GlobalTensorOp>())
      if (tensor.getIsMutable() && isa_and_nonnull<DenseElementsAttr>(tensor.getValueAttr()) &&
          tensor.getValueAttr().size() <= kMaxElements)
        settled.insert(tensor.getSymNameAttr());
    auto branches = llvm::IsaPred<TF::IfOp, TF::CaseOp, TF::IfRegionOp, TF::CaseRegionOp>;
    if (settled.empty() || !TF::containsOp(module, branches))
      return markAllAnalysesPreserved();

    PassManager simplify(&getContext());
    simplify.enableVerifier(false);
    simplify.addPass(createCleanUpPass());
    for (int round = 0; round < kMaxTrials && !settled.empty(); ++round) {
      OwningOpRef<ModuleOp> trial = module.clone();
      replaceReads(*trial, settled);
      if (failed(simplify.run(*trial)))
        return signalPassFailure();
      bool holds = true;
      for (TensorUses &uses : findTensorUses(*trial, HandleFlow(*trial)))
        if (uses.writer && settled.erase(uses.tensor.getSymNameAttr()))
          holds = false;
      if (holds)
        return replaceReads(module, settled);
    }
  }
};

} // namespace
} // namespace mlir::tfx
