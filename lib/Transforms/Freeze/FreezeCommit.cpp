#include "Freeze.h"
#include "tfx/Analysis/ReachableFunctions.h"

namespace mlir::tfx::freeze {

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

  // An original goes if nothing else refers to it, and its first copy takes over its name.
  auto others = llvm::filter_to_vector(llvm::make_pointer_range(*module.getBody()),
                                       [&](Operation *op) { return !originals.contains(op); });
  DenseSet<Operation *> needed(llvm::from_range, getReachableFunctions(others));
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
