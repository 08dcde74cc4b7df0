#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Dialect/Traits.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_DROPUNUSEDTABLESPASS
#include "tfx/Passes.h.inc"

namespace {

bool onlyFills(OpOperand &use) {
  Operation *user = use.getOwner();
  return use.getOperandNumber() == 0 && user->getNumResults() == 0 &&
         user->getParentOp()->hasAttr(tf_saved_model::kInitializerType) &&
         TF::hasTrait(user, TF::trait::FillsTable);
}

struct DropUnusedTables : impl::DropUnusedTablesPassBase<DropUnusedTables> {
  void runOnOperation() override {
    if (!tf_saved_model::hasSemantics(getOperation()))
      return markAllAnalysesPreserved();
    llvm::MapVector<Attribute, SmallVector<Operation *, 2>> tables;
    bool areAllNamed = true;
    getOperation().walk([&](Operation *op) {
      auto name = op->getAttrOfType<StringAttr>("shared_name");
      if (name && !name.empty())
        tables[name].push_back(op);
      else if (auto byNode = op->getAttrOfType<BoolAttr>("use_node_name_sharing"))
        areAllNamed &= !byNode.getValue();
    });
    for (const auto &[name, creators] : tables) {
      if (!areAllNamed || !llvm::all_of(creators, [](Operation *creator) {
            return TF::hasTrait(creator, TF::trait::MakesTable) &&
                   llvm::all_of(creator->getUses(), onlyFills);
          }))
        continue;
      for (Operation *creator : creators) {
        while (!creator->use_empty())
          creator->getUsers().begin()->erase();
        creator->erase();
      }
    }
  }
};

} // namespace
} // namespace mlir::tfx
