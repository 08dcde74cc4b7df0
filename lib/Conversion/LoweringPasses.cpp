// The exporter's lowerings as passes.

#include "tfx/Conversion/Lowering.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"
#include "tfx/Support/EntryNames.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_LOWERSAVEDMODELSTATEPASS
#define GEN_PASS_DEF_LOWERTOGRAPHOPSPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_saved_model;

struct LowerToGraphOps : impl::LowerToGraphOpsPassBase<LowerToGraphOps> {
  void runOnOperation() override {
    if (failed(lowerToGraphOps(getOperation())))
      signalPassFailure();
  }
};

struct LowerSavedModelState : impl::LowerSavedModelStatePassBase<LowerSavedModelState> {
  using Base::Base;

  void runOnOperation() override {
    func::FuncOp function = findEntry(getOperation(), entry);
    if (!function || failed(lowerSavedModelState(getOperation(), function)))
      return signalPassFailure();
    for (Operation &op : llvm::make_early_inc_range(getOperation().getOps()))
      if (isa<GlobalTensorOp, AssetOp, SessionInitializerOp>(op))
        op.erase();
      else if (isa<func::FuncOp>(op) && &op != function && isExported(&op))
        makeInternal(cast<func::FuncOp>(op));
  }
};

} // namespace
} // namespace mlir::tfx
