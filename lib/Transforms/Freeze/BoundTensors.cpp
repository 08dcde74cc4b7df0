#include "BoundTensors.h"

#include "tfx/Analysis/ReachableFunctions.h"

namespace mlir::tfx {

SmallVector<TensorUses> findTensorUses(ModuleOp module, const HandleFlow &flow) {
  SmallVector<TensorUses> all;
  DenseMap<Operation *, size_t> positions;
  for (auto tensor : module.getOps<tf_saved_model::GlobalTensorOp>()) {
    positions[tensor] = all.size();
    all.emplace_back().tensor = tensor;
  }
  auto usesOf = [&](Operation *symbol) {
    auto position = positions.find(symbol);
    return position == positions.end() ? nullptr : &all[position->second];
  };

  for (auto function : module.getOps<func::FuncOp>()) {
    for (BlockArgument argument : function.getArguments()) {
      TensorUses *uses = usesOf(
          tf_saved_model::lookupBoundInput(function, argument.getArgNumber(), flow.getSymbols()));
      if (!uses)
        continue;
      uses->arguments.push_back(argument);
      OpOperand *write = flow.findWriteOrReturn(argument);
      bool isSure = write && flow.getAccess(*write) == HandleFlow::Access::Write;
      if (write && (!uses->writer || (isSure && !uses->isSureWrite))) {
        uses->writer = write->getOwner();
        uses->isSureWrite = isSure;
      }
    }
  }

  module.walk([&](Operation *op) {
    if (isa<func::FuncOp>(op))
      return;
    forEachSymbolRef(op, [&](SymbolRefAttr name) {
      if (TensorUses *uses = usesOf(flow.getSymbols().lookup(name.getRootReference()))) {
        uses->namedBy = op;
        uses->writer = uses->writer ? uses->writer : op;
      }
    });
  });
  return all;
}

} // namespace mlir::tfx
