#include "Freeze.h"
#include "tfx/Analysis/ReachableFunctions.h"

namespace mlir::tfx::freeze {

/// The originals that some copy, or some code that was not specialised, still refers to.
static DenseSet<Operation *> findNeededOriginals(ModuleOp module,
                                                 const DenseSet<Operation *> &originals) {
  SmallVector<Operation *> roots;
  for (Operation &op : *module.getBody())
    if (!originals.contains(&op))
      roots.push_back(&op);
  return {llvm::from_range, getReachableFunctions(roots)};
}

void commit(ModuleOp module, std::deque<Specialization> &specializations) {
  DenseSet<Operation *> originals;
  SmallVector<func::FuncOp> copies;
  DenseMap<Operation *, Operation *> lastCopy;
  for (Specialization &specialization : specializations) {
    func::FuncOp copy = copies.emplace_back(specialization.copy.release());
    Operation *&last =
        lastCopy.try_emplace(specialization.original, specialization.original).first->second;
    module.getBody()->getOperations().insertAfter(last->getIterator(), copy);
    last = copy;
    if (tf_saved_model::isExported(copy))
      std::exchange(specialization.original, nullptr).erase();
    else
      originals.insert(specialization.original);
  }

  // The first copy of an original that goes takes over its name.
  DenseSet<Operation *> needed = findNeededOriginals(module, originals);
  DenseMap<StringAttr, StringAttr> names;
  for (auto [specialization, copy] : llvm::zip(specializations, copies)) {
    if (!originals.erase(specialization.original) || needed.contains(specialization.original))
      continue;
    names[specialization.name] = specialization.original.getSymNameAttr();
    copy.setSymNameAttr(specialization.original.getSymNameAttr());
    specialization.original.erase();
  }

  AttrTypeReplacer renamer;
  renamer.addReplacement([&](FlatSymbolRefAttr symbol) {
    return FlatSymbolRefAttr::get(names.lookup_or(symbol.getAttr(), symbol.getAttr()));
  });
  for (func::FuncOp copy : copies) {
    copy.walk([&](Operation *op) {
      for (const OpFlow::Call &call : OpFlow(op).calls)
        op->setAttr(call.attribute, renamer.replace(op->getAttr(call.attribute)));
    });
  }
}

} // namespace mlir::tfx::freeze
