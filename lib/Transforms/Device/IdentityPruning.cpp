#include "Transforms/Utils/IdentityRemover.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFDevice.h"
#include "tfx/Passes.h"
#include "tfx/Support/Nodes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_TPUIDENTITYPRUNINGPASS
#include "tfx/Passes.h.inc"

namespace {

StringRef deviceOf(Operation *op) {
  auto device = op->getAttrOfType<StringAttr>("device");
  return device ? device.getValue() : "";
}

bool runsOnHost(Operation *op) {
  if (op->getDiscardableAttr("_xla_outside_compilation"))
    return true;
  if (!isa<tf_device::LaunchOp, tf_device::LaunchFuncOp>(op))
    return false;
  StringRef device = deviceOf(op);
  return !device.empty() && !device.contains("TPU_REPLICATED_CORE") &&
         !device.contains_insensitive("TPU:");
}

bool isPlacedOrReadsRef(Operation *identity) {
  StringRef device = deviceOf(identity);
  bool onCoreZero = device.empty() || device.ends_with("TPU_REPLICATED_CORE:0") ||
                    device.ends_with("TPU_REPLICATED_CORE_0");
  return !onCoreZero || identity->hasAttr("_XlaSharding") ||
         llvm::any_of(identity->getOperandTypes(), tf_type::isRef);
}

struct TPUIdentityPruning : impl::TPUIdentityPruningPassBase<TPUIdentityPruning> {
  void runOnOperation() override {
    SetVector<Operation *> identities;
    for (Operation *root : getClusterCode(getOperation(), runsOnHost)) {
      root->walk<WalkOrder::PreOrder>([&](Operation *op) {
        if (runsOnHost(op))
          return WalkResult::skip();
        if (isa<TF::IdentityOp, TF::IdentityNOp>(op) && !isPlacedOrReadsRef(op))
          identities.insert(op);
        return WalkResult::advance();
      });
    }
    IdentityRemover remover;
    llvm::MapVector<func::FuncOp, ErasedNodes> erased;
    numPruned += llvm::count_if(identities, [&](Operation *op) {
      auto function = op->getParentOfType<func::FuncOp>();
      Location loc = op->getLoc();
      bool isErased = remover.bypass(op);
      if (isErased && function)
        erased[function].add(loc);
      return isErased;
    });
    remover.finish();
    for (auto &[function, nodes] : erased)
      nodes.dropColocations(function);
  }

  tfx::Statistic numPruned{this, "pruned", "Identity ops that were removed"};
};

} // namespace
} // namespace mlir::tfx
