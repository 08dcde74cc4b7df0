#include "BoundTensors.h"
#include "tfx/Passes.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_KEEPVARIABLESPASS
#include "tfx/Passes.h.inc"

namespace {

using tf_saved_model::GlobalTensorOp;

struct KeepVariables : impl::KeepVariablesPassBase<KeepVariables> {
  using Base::Base;

  void runOnOperation() override {
    auto tensors = llvm::to_vector(getOperation().getOps<GlobalTensorOp>());
    for (const std::string &name : names) {
      auto *found = llvm::find_if(tensors, [&](GlobalTensorOp tensor) {
        return tensor.getSymName() == name ||
               llvm::is_contained(tf_saved_model::getExportedNames(tensor),
                                  StringAttr::get(&getContext(), name));
      });
      if (found == tensors.end()) {
        auto known =
            llvm::map_to_vector(tensors, [](GlobalTensorOp one) { return one.getSymName(); });
        emitError(getOperation().getLoc(), "there is no variable '")
            << name << "' to keep; the model " << (known.empty() ? "uses none" : "uses ")
            << llvm::join(known, ", ");
        return signalPassFailure();
      }
      found->setIsMutable(true);
      (*found)->setAttr(TFXDialect::kKept, UnitAttr::get(&getContext()));
    }
  }
};

} // namespace
} // namespace mlir::tfx
