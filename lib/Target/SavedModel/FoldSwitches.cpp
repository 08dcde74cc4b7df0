// A TF1 model keeps its training branch behind a flag that is false by default, and that callers of
// the signature cannot set. The branch must go, as it writes the moving statistics.

#include "Subgraph.h"

namespace mlir::tfx::saved_model {
namespace {

bool isSwitch(const Node *node) {
  return llvm::is_contained({"Switch", "RefSwitch"}, node->getOp());
}
bool isMerge(const Node *node) { return llvm::is_contained({"Merge", "RefMerge"}, node->getOp()); }

std::optional<bool> getBoolean(const proto::NodeDef &node) {
  const proto::Tensor &value = getAttr(node, "value").tensor();
  if (node.op() != "Const" || value.dtype() != proto::DT_BOOL || value.tensor_shape().dim_size())
    return std::nullopt;
  return value.bool_val().empty() ? value.tensor_content().c_str()[0] != 0 : value.bool_val(0);
}

bool mayWrite(const Node *node) {
  StringRef op = node->getOp();
  if (node->inputs.empty() || op.starts_with("Ref") || op.contains("Random") ||
      llvm::is_contained({"ReadVariableOp", "ResourceGather", "VariableShape"}, op))
    return false;
  const graph::Signature *signature = graph::lookupSignature(op);
  return !signature || signature->def.is_stateful() ||
         llvm::any_of(signature->def.input_arg(), [](const auto &arg) { return arg.is_ref(); });
}

class SwitchFolder {
public:
  explicit SwitchFolder(Subgraph &subgraph) : subgraph(subgraph) {}

  void run() {
    findTakenOutputs();
    if (!taken.empty())
      removeDeadBranches();
    for (auto [node, value] : decidedIfs)
      callBranch(node, value);
    if (!decidedIfs.empty())
      subgraph.prune();
  }

private:
  void removeDeadBranches() {
    findDeadNodes();
    if (!isSafe())
      return;
    for (Node *node : subgraph.nodes)
      if (!dead.contains(node))
        dropDeadInputs(node);
    for (Node *node : llvm::make_first_range(taken))
      if (!dead.contains(node))
        bypass(node);
    subgraph.prune();
    for (Node *node : llvm::make_first_range(taken))
      useFirstOutput(node);
  }

  void findTakenOutputs() {
    SmallVector<std::pair<Node *, bool>> constants;
    for (Node *node : subgraph.nodes)
      if (std::optional<bool> value = getBoolean(*node->def))
        constants.emplace_back(node, *value);
    while (!constants.empty()) {
      auto [node, value] = constants.pop_back_val();
      for (auto [user, operand] : node->uses) {
        if (operand == 1 && isSwitch(user) && user->inputs.size() == 2)
          taken[user] = value;
        if (operand == 0 && llvm::is_contained({"If", "StatelessIf"}, user->getOp()))
          decidedIfs.emplace_back(user, value);
        if (operand == 0 && llvm::is_contained({"Identity", "Switch", "Enter"}, user->getOp()))
          constants.emplace_back(user, value);
      }
    }
  }

  bool isDead(Output output) const {
    auto found = taken.find(output.node);
    return dead.contains(output.node) || (found != taken.end() && found->second != output.index);
  }

  /// As when TensorFlow runs: a node dies with any input, but a Merge only with all of them.
  void findDeadNodes() {
    DenseMap<Node *, size_t> liveInputs;
    for (Node *merge : llvm::make_filter_range(subgraph.nodes, isMerge))
      liveInputs[merge] = llvm::count_if(merge->inputs, [](Output input) {
        return !input.node->getOp().ends_with("NextIteration");
      });
    DenseSet<std::pair<Node *, int>> deadOperands;
    auto changed = llvm::to_vector(llvm::make_first_range(taken));
    while (!changed.empty()) {
      Node *node = changed.pop_back_val();
      for (auto [user, operand] : node->uses) {
        bool isControl = operand == Use::kControl;
        if (!(isControl ? dead.contains(node) : isDead(user->inputs[operand])) ||
            user->getOp() == "ControlTrigger")
          continue;
        if (isMerge(user) &&
            (isControl || !deadOperands.insert({user, operand}).second || --liveInputs[user] != 0))
          continue;
        if (dead.insert(user).second)
          changed.push_back(user);
      }
    }
  }

  /// Not if an output is dead, a Merge's index is used, or a write would no longer be needed.
  bool isSafe() {
    if (dead.contains(&subgraph.sink))
      return false;
    SetVector<Node *> needed;
    needed.insert(&subgraph.sink);
    for (size_t next = 0; next < needed.size(); ++next) {
      for (Output input : needed[next]->inputs) {
        if (isDead(input))
          continue;
        if (isMerge(input.node) && input.index == 1)
          return false;
        needed.insert(input.node);
      }
      for (Node *control : needed[next]->controls)
        if (!dead.contains(control))
          needed.insert(control);
    }
    return llvm::none_of(subgraph.nodes, [&](Node *node) {
      return !needed.contains(node) && !dead.contains(node) && mayWrite(node);
    });
  }

  static void makeIdentity(Node *node) {
    proto::DataType dtype = getAttr(*node->def, "T").type();
    bool isRef = node->getOp().starts_with("Ref");
    setAttr(*node->reset(isRef ? "RefIdentity" : "Identity").mutable_attr(), "T").set_type(dtype);
  }

  void dropDeadInputs(Node *node) {
    size_t numEdges = node->inputs.size() + node->controls.size();
    llvm::erase_if(node->inputs, [&](Output input) { return isDead(input); });
    llvm::erase_if(node->controls, [&](Node *control) { return dead.contains(control); });
    if (node->inputs.size() + node->controls.size() == numEdges)
      return;
    proto::NodeDef &def = node->edit();
    if (!isMerge(node))
      return;
    setAttr(*def.mutable_attr(), "N").set_i(std::ssize(node->inputs));
    if (node->inputs.size() == 1 && node->controls.empty())
      makeIdentity(node);
  }

  /// The predicate may itself be dead at run time, in an outer condition, so the node waits for it.
  /// An Identity in between makes that true of one output of a Switch, too.
  void waitFor(Node *node, Output predicate) {
    Node *gate = subgraph.add(node->def->name() + "/taken", "Identity", predicate);
    setAttr(*gate->edit().mutable_attr(), "T").set_type(proto::DT_BOOL);
    node->controls.push_back(gate);
  }

  void bypass(Node *node) {
    makeIdentity(node);
    waitFor(node, node->inputs.pop_back_val());
  }

  /// No pass folds an If in a graph that a TF1 loop keeps in the executor form.
  void callBranch(Node *node, bool value) {
    proto::NodeDef old = *node->def;
    graph::AttrEntries &attrs =
        *node->reset(old.op() == "If" ? "StatefulPartitionedCall" : "PartitionedCall")
             .mutable_attr();
    setAttr(attrs, "f") = getAttr(old, value ? "then_branch" : "else_branch");
    for (StringRef name : {"Tin", "Tout", "_output_shapes"})
      if (const proto::AttrValue *kept = findAttr(old.attr(), name))
        setAttr(attrs, name) = *kept;
    waitFor(node, node->inputs.front());
    node->inputs.erase(node->inputs.begin());
  }

  static void useFirstOutput(Node *node) {
    for (auto [user, operand] : node->uses) {
      if (operand == Use::kControl)
        continue;
      user->edit();
      user->inputs[operand].index = 0;
    }
  }

  Subgraph &subgraph;
  /// For each Switch on a constant, its live output.
  llvm::MapVector<Node *, int> taken;
  SmallVector<std::pair<Node *, bool>> decidedIfs;
  DenseSet<Node *> dead;
};

} // namespace

void foldSwitches(Subgraph &subgraph) { SwitchFolder(subgraph).run(); }

} // namespace mlir::tfx::saved_model
