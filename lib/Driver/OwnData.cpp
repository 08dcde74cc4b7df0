// A graph from training often reads its examples itself. It still runs, but not on the user's data.

#include "Freezing.h"
#include "tfx/Analysis/HandleFlow.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/Traits.h"
#include "tfx/Support/Nodes.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {
namespace {

bool readsConstantPath(Operation *op) {
  return (TF::hasTrait(op, TF::trait::ReadsFile) ||
          TF::hasTrait(op, TF::trait::FillsTableFromFile)) &&
         op->getNumOperands() != 0 &&
         TF::getConstantTensor(lookThroughForwarding(op->getOperands().back()));
}

/// The ops that take from an iterator, a queue or a reader that the function does not fill.
SmallVector<Operation *> findReaders(func::FuncOp function) {
  DenseSet<Value> filled;
  SmallVector<Operation *> readers;
  function.walk([&](Operation *op) {
    if (TF::hasTrait(op, TF::trait::FillsQueue))
      filled.insert_range(llvm::map_range(op->getOperands(), lookThroughForwarding));
    if (TF::hasTrait(op, TF::trait::TakesFromQueue) ||
        (readsConstantPath(op) && op->getNumResults() != 0))
      readers.push_back(op);
  });
  llvm::erase_if(readers, [&](Operation *op) {
    return op->getNumOperands() != 0 && filled.contains(lookThroughForwarding(op->getOperand(0)));
  });
  return readers;
}

/// In a graph, it is the island's results that are used.
std::string listUsedTensors(Operation *op) {
  Operation *node = isa<func::FuncOp>(op->getParentOp()) ? op : op->getParentOp();
  SmallVector<std::string> names;
  for (unsigned index : llvm::seq(std::min(op->getNumResults(), node->getNumResults())))
    if (!node->getResult(index).use_empty())
      names.push_back(getNodeName(op->getLoc()).str() +
                      (index == 0 ? "" : ":" + std::to_string(index)));
  return llvm::join(names, ",");
}

} // namespace

std::vector<std::string> warnOfOwnData(ModuleOp module) {
  std::vector<std::string> warnings;
  auto warn = [&](Operation *op, const Twine &text) {
    emitWarning(op->getLoc(), warnings.emplace_back(text.str()));
  };
  for (const ModelSignature &signature : getModelSignatures(module))
    for (Operation *op : findReaders(signature.function))
      if (std::string tensors = listUsedTensors(op); !tensors.empty())
        warn(op, "the graph reads its data by itself, with " + op->getName().stripDialect() +
                     "; to feed it instead, give `--inputs " + tensors + "`");
  module.walk([&](Operation *op) {
    if (readsConstantPath(op) && op->getNumResults() == 0)
      warn(op, "the graph fills a table from a file that is missing or none of the model's assets, "
               "so it holds only the path");
  });
  return warnings;
}

} // namespace mlir::tfx
