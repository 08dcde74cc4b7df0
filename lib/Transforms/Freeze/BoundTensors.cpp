#include "BoundTensors.h"

#include "Transforms/Utils/Editing.h"
#include "tfx/Analysis/ReachableFunctions.h"

namespace mlir::tfx {

using namespace tf_saved_model;

SmallVector<TensorUses> findTensorUses(ModuleOp module, const HandleFlow &flow) {
  llvm::MapVector<StringAttr, TensorUses> all;
  for (auto tensor : module.getOps<GlobalTensorOp>())
    all[tensor.getSymNameAttr()].tensor = tensor;

  for (auto function : module.getOps<func::FuncOp>()) {
    for (auto [argument, tensor] : getBoundInputs<GlobalTensorOp>(function, flow.getSymbols())) {
      TensorUses &uses = all[tensor.getSymNameAttr()];
      uses.arguments.push_back(argument);
      OpOperand *write = flow.findWriteOrReturn(argument);
      bool isSure = write && flow.getAccess(*write) == HandleFlow::Access::Write;
      if (write && (!uses.writer || (isSure && !uses.isSureWrite))) {
        uses.writer = write->getOwner();
        uses.isSureWrite = isSure;
      }
    }
  }

  module.walk([&](Operation *op) {
    if (isa<func::FuncOp>(op))
      return;
    forEachSymbolRef(op, [&](SymbolRefAttr name) {
      if (auto *found = all.find(name.getRootReference()); found != all.end()) {
        TensorUses &uses = found->second;
        uses.namedBy = op;
        uses.writer = uses.writer ? uses.writer : op;
      }
    });
  });
  return llvm::to_vector(llvm::make_second_range(all));
}

void eraseUnusedAssets(ModuleOp module) {
  SymbolTable symbols(module);
  for (auto function : module.getOps<func::FuncOp>()) {
    BitVector unused(function.getNumArguments());
    for (auto [argument, asset] : getBoundInputs<AssetOp>(function, symbols))
      unused[argument.getArgNumber()] = argument.use_empty();
    eraseArguments(function, unused);
  }
  DenseSet<StringAttr> referenced = getReferencedNames(module);
  for (auto asset : llvm::make_early_inc_range(module.getOps<AssetOp>()))
    if (!referenced.contains(asset.getSymNameAttr()))
      asset.erase();
}

} // namespace mlir::tfx
