#include "Restore.h"

namespace mlir::tfx::saved_model {
namespace {

struct SubgraphUse : Use {
  Subgraph *subgraph;
};

/// The uses of one variable.
struct Accesses {
  /// In `init`, and used there for nothing but their effect.
  SmallVector<Node *, 1> assigns;
  SmallVector<SubgraphUse> others;
};

bool isPlainAssign(Use use) {
  return use.operand == 0 && use.user->inputs.size() == 2 &&
         llvm::is_contained({"Assign", "AssignVariableOp"}, use.user->getOp()) &&
         llvm::all_of(use.user->uses, [](Use next) { return next.operand == Use::kControl; });
}

void skip(Node *assign) {
  assign->reset("NoOp");
  assign->inputs.clear();
}

void readAsset(const SubgraphUse &read, const Port *asset) {
  Node *path = read.subgraph->add(read.user->def->name() + "/asset", "Placeholder");
  path->feed = asset;
  setAttr(*read.user->reset("Identity").mutable_attr(), "T").set_type(proto::DT_STRING);
  read.user->inputs = {{path}};
}

} // namespace

llvm::StringMap<const proto::Tensor *> simplifyInit(Subgraph &init, ArrayRef<Subgraph *> entries) {
  SmallVector<Subgraph *> subgraphs(entries);
  subgraphs.push_back(&init);
  std::map<std::string, Accesses> variables;
  for (Subgraph *subgraph : subgraphs) {
    for (Node *node : subgraph->nodes) {
      if (!isVariable(*node->def))
        continue;
      Accesses &accesses = variables[getStateKey(*node->def)];
      for (Use use : node->uses) {
        if (subgraph == &init && isPlainAssign(use))
          accesses.assigns.push_back(use.user);
        else
          accesses.others.push_back({use, subgraph});
      }
    }
  }

  llvm::StringMap<const proto::Tensor *> constants;
  for (auto &[key, accesses] : variables) {
    if (accesses.others.empty())
      llvm::for_each(accesses.assigns, skip);
    if (accesses.others.empty() || accesses.assigns.size() != 1)
      continue;
    Node *assign = accesses.assigns[0];
    Node *value = assign->inputs[1].node;
    auto isRead = [](const SubgraphUse &use) {
      return use.operand == 0 && use.user->getOp() == "ReadVariableOp";
    };
    auto comesLater = [&](const SubgraphUse &use) {
      return use.subgraph != &init || llvm::is_contained(use.user->controls, assign);
    };
    if (!value->controls.empty() || !llvm::all_of(accesses.others, comesLater))
      continue;
    if (value->getOp() == "Const") {
      constants[key] = &getAttr(*value->def, "value").tensor();
      skip(assign);
    } else if (value->feed && value->feed->isAsset && llvm::all_of(accesses.others, isRead)) {
      for (const SubgraphUse &read : accesses.others)
        readAsset(read, value->feed);
      skip(assign);
    }
  }
  for (Subgraph *subgraph : subgraphs)
    subgraph->prune();
  return constants;
}

} // namespace mlir::tfx::saved_model
