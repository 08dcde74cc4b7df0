#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/TFL.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_INSERTCALLONCEOPPASS
#include "tfx/Passes.h.inc"

namespace {

/// Calls that are there already are reused, and put in order.
void startWithCalls(func::FuncOp function, ArrayRef<func::FuncOp> initializers) {
  Block &entry = function.front();
  DenseMap<Attribute, Operation *> existing;
  for (auto call : entry.getOps<TFL::CallOnceOp>())
    existing.try_emplace(call.getSessionInitFunctionAttr(), call);
  for (func::FuncOp initializer : llvm::reverse(initializers)) {
    auto name = SymbolRefAttr::get(initializer);
    auto builder = OpBuilder::atBlockBegin(&entry);
    if (Operation *call = existing.lookup(name); !call)
      TFL::CallOnceOp::create(builder, function.getLoc(), name);
    else if (call != &entry.front())
      call->moveBefore(&entry.front());
  }
}

struct InsertCallOnceOp : impl::InsertCallOnceOpPassBase<InsertCallOnceOp> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<func::FuncOp> initializers =
        tf_saved_model::getInitializers(module, SymbolTable(module));
    bool callable = true;
    for (func::FuncOp initializer : initializers) {
      if (initializer.getNumArguments() == 0)
        continue;
      callable = false;
      emitError(initializer.getLoc(), "initializer ")
          << SymbolRefAttr::get(initializer) << " takes arguments, but call_once passes none; "
          << "run -tfx-freeze-assets first to replace asset arguments by their paths, "
          << "and -tfx-freeze-pipeline for tensors that nothing writes";
    }
    if (!callable)
      return signalPassFailure();
    if (initializers.empty())
      return markAllAnalysesPreserved();

    auto roots = llvm::to_vector_of<Operation *>(initializers);
    DenseSet<Operation *> initializing(llvm::from_range, roots);
    initializing.insert_range(getReachableFunctions(roots));
    for (auto function : module.getOps<func::FuncOp>()) {
      if (function.isExternal() || initializing.contains(function))
        continue;
      if (function->hasAttr(tf_saved_model::kEntryFunction))
        startWithCalls(function, initializers);
      else if (tf_saved_model::isExported(function))
        emitWarning(function.getLoc())
            << SymbolRefAttr::get(function) << " is exported but has no tf.entry_function, so it "
            << "gets no call_once and does not run the initializers";
    }
  }
};

} // namespace
} // namespace mlir::tfx
