#include "StockPasses.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"

namespace mlir::tfx {
namespace {

/// Unlike `EmptyPipelineOptions`, this says which option it does not take.
struct NoFlags : PassPipelineOptions<NoFlags> {};

/// MLIR's pass would also hide a SavedModel's exported functions, which must be public.
struct SymbolPrivatize : PassWrapper<SymbolPrivatize, OperationPass<>> {
  SymbolPrivatize() = default;
  SymbolPrivatize(const SymbolPrivatize &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "symbol-privatize"; }
  StringRef getDescription() const override { return "Mark symbols private, unless exported"; }

  void runOnOperation() override {
    std::vector<std::string> kept(exclude.begin(), exclude.end());
    getOperation()->walk([&](func::FuncOp function) {
      if (tf_saved_model::isExported(function))
        kept.push_back(function.getSymName().str());
    });
    OpPassManager stock;
    stock.addPass(createSymbolPrivatizePass(kept));
    if (failed(runPipeline(stock, getOperation())))
      signalPassFailure();
  }

  ListOption<std::string> exclude{*this, "exclude",
                                  llvm::cl::desc("Symbols that stay as they are")};
};

} // namespace

void registerStockPasses() {
  // An outside tool may have registered MLIR's own.
  // MLIR's `-remove-dead-values` changes a function's signature without the If, Case or While that
  // names it, and leaves `ub.poison` in region control flow. No interface lets an op prevent
  // either.
  if (!PassInfo::lookup("remove-dead-values"))
    PassPipelineRegistration<NoFlags>("remove-dead-values", "Runs -tfx-remove-unused-values",
                                      [](OpPassManager &manager, const NoFlags &) {
                                        manager.addPass(createRemoveUnusedValuesPass());
                                      });
  if (!PassInfo::lookup("symbol-privatize"))
    PassRegistration<SymbolPrivatize>();
  for (auto add :
       {registerBubbleDownMemorySpaceCasts, registerCSE, registerCanonicalizer,
        registerCompositeFixedPointPass, registerControlFlowSink,
        registerGenerateRuntimeVerification, registerInliner, registerLocationSnapshot,
        registerLoopInvariantCodeMotion, registerLoopInvariantSubsetHoisting, registerMem2Reg,
        registerPrintIRPass, registerPrintOpStats, registerSCCP, registerSROA,
        registerStripDebugInfo, registerSymbolDCE, registerTopologicalSort, registerViewOpGraph})
    add();
}

} // namespace mlir::tfx
