// Freezing knows variables by their handles. So reference variables become resource variables, and
// a variable that is only read passes its value, not its handle, into TF1 loops and conditions.

#include "Variables.h"

namespace mlir::tfx::saved_model {
namespace {

StringRef withoutRef(StringRef op) { return op.starts_with("Ref") ? op.drop_front(3) : op; }

/// These give the very tensor that they get, so its users see later writes to a reference variable.
bool forwards(Use use) {
  return use.operand == 0 && llvm::is_contained({"Identity", "Enter", "Switch", "_SwitchN"},
                                                withoutRef(use.user->getOp()));
}

bool merges(const Node *node) {
  return llvm::is_contained({"RefMerge", "RefNextIteration", "RefExit"}, node->getOp());
}

const proto::OpDef &getSignature(StringRef op) {
  const graph::Signature *signature = graph::lookupSignature(op);
  return signature ? signature->def : proto::OpDef::default_instance();
}

bool takesRef(Use use) {
  const graph::Args &args = getSignature(use.user->getOp()).input_arg();
  return !args.empty() && args[std::min(use.operand, args.size() - 1)].is_ref();
}

bool returnsRef(const Node *node) {
  const graph::Args &args = getSignature(node->getOp()).output_arg();
  return !args.empty() && args[0].is_ref();
}

/// Changes the op, and keeps the attributes that the new one has. `from` is now called `to`.
void replaceOp(Node *node, const proto::NodeDef &old, StringRef op, StringRef from, StringRef to) {
  const proto::OpDef &signature = getSignature(op);
  graph::AttrEntries attrs;
  for (const proto::OpDef::Attr &attr : signature.attr())
    if (const auto *value = findAttr(old.attr(), attr.name() == to ? from : attr.name()))
      setAttr(attrs, attr.name()) = *value;
  if (const auto *shapes = findAttr(old.attr(), "_output_shapes");
      shapes && !signature.output_arg().empty())
    setAttr(attrs, "_output_shapes") = *shapes;
  *node->reset(op).mutable_attr() = std::move(attrs);
}

/// Makes a forwarding node carry a handle instead of a value, or the reverse.
void retype(Node *node, proto::DataType dtype) {
  node->edit().set_op(withoutRef(node->getOp()).str());
  node->edit().clear_experimental_type();
  node->set("T").set_type(dtype);
  eraseAttr(node->edit(), "_output_shapes");
}

bool isPlainRead(Use use) {
  return use.operand == 0 && llvm::is_contained({"ReadVariableOp", "ResourceGather",
                                                 "ResourceGatherNd", "VariableShape"},
                                                use.user->getOp());
}

class VariableLowering {
public:
  explicit VariableLowering(Subgraph &subgraph) : subgraph(subgraph) {}

  Error run() {
    SmallVector<Node *> nodes = findVariables();
    for (Node *variable : nodes)
      keepReplacedTensors(subgraph, findUses(variable));
    std::vector<VariableUses> variables;
    llvm::append_range(variables, llvm::map_range(nodes, findUses));
    SetVector<Node *> writers;
    for (const VariableUses &uses : variables) {
      if (!isRefVariable(*uses.variable->variable)) {
        lowerResource(uses);
        continue;
      }
      if (Error failure = lowerReference(uses))
        return error("variable '{0}': {1}", uses.variable->def->name(),
                     toString(std::move(failure)));
      writers.insert_range(uses.writers);
    }
    for (Node *writer : writers)
      if (Error failure = lowerWriter(writer))
        return failure;
    subgraph.prune();
    for (const VariableUses &uses : variables)
      for (Node *node : uses.forwarders)
        if (node->getOp() == "Switch" && node->inputs.size() == 2 &&
            getAttr(*node->def, "T").type() == proto::DT_RESOURCE)
          routeHandleAroundSwitch(node);
    subgraph.prune();
    return Error::success();
  }

private:
  /// Leaves one node for each variable.
  SmallVector<Node *> findVariables() {
    SmallVector<Node *> variables;
    llvm::StringMap<Node *> byKey;
    for (Node *node : subgraph.nodes) {
      if (!isVariable(*node->def))
        continue;
      auto [first, isNew] = byKey.try_emplace(getStateKey(*node->def), node);
      if (isNew) {
        node->variable = node->variable ? node->variable : node->def;
        variables.push_back(node);
      }
      for (auto [user, operand] : node->uses)
        if (!isNew && operand != Use::kControl) {
          user->edit();
          user->inputs[operand].node = first->second;
        }
    }
    subgraph.prune();
    return variables;
  }

  /// Freezing follows a handle through an Identity, but not a Switch. So the Switch passes on its
  /// predicate, and a control edge from that keeps each use of the handle in its branch.
  void routeHandleAroundSwitch(Node *branch) {
    Output handle = std::exchange(branch->inputs[0], branch->inputs[1]);
    retype(branch, proto::DT_BOOL);
    for (auto [user, operand] : branch->uses) {
      if (operand == Use::kControl)
        continue;
      Node *pivot = subgraph.add(branch->def->name() + "/pivot", "Identity", user->inputs[operand]);
      pivot->set("T").set_type(proto::DT_BOOL);
      Node *alias = subgraph.add(branch->def->name() + "/handle", "Identity", handle, pivot);
      alias->set("T").set_type(proto::DT_RESOURCE);
      user->edit();
      user->inputs[operand] = {alias};
    }
  }

  static void makeHandle(Node *node, const proto::NodeDef *variable) {
    node->variable = variable;
    replaceOp(node, *variable, "VarHandleOp", "", "");
  }

  /// Reads the variable where it is declared, and under its name.
  void readOnce(const VariableUses &uses) {
    Node *read = uses.variable;
    const proto::NodeDef *variable = read->variable;
    proto::DataType dtype = uses.getDtype();
    Node *handle = subgraph.add(variable->name() + "/handle", "VarHandleOp");
    makeHandle(handle, variable);
    read->reset("ReadVariableOp");
    read->set("dtype").set_type(dtype);
    read->inputs = {{handle}};
    read->variable = nullptr;
    if (getAttr(*variable, "shape").shape().dim_size() > 0)
      *read->set("_output_shapes").mutable_list()->add_shape() =
          getAttr(*variable, "shape").shape();
  }

  void lowerResource(const VariableUses &uses) {
    if (llvm::all_of(uses.forwarders, [](Node *node) { return node->getOp() == "Identity"; }) ||
        !llvm::all_of(uses.readers, isPlainRead))
      return;
    proto::DataType dtype = uses.getDtype();
    readOnce(uses);
    for (Node *forwarder : uses.forwarders)
      retype(forwarder, dtype);
    for (auto [read, operand] : uses.readers) {
      if (read->getOp() == "ReadVariableOp") {
        replaceOp(read, *read->def, "Identity", "dtype", "T");
      } else if (read->getOp() == "VariableShape") {
        replaceOp(read, *read->def, "Shape", "", "");
        read->set("T").set_type(dtype);
      } else if (read->getOp() == "ResourceGatherNd") {
        replaceOp(read, *read->def, "GatherNd", "dtype", "Tparams");
      } else {
        replaceOp(read, *read->def, "GatherV2", "dtype", "Tparams");
        addAxis(read);
      }
    }
  }

  /// The control edge puts the constant into the gather's loop.
  void addAxis(Node *gather) {
    Node *axis = subgraph.add(gather->def->name() + "/axis", "Const", {}, gather->inputs[0].node);
    axis->set("dtype").set_type(proto::DT_INT64);
    proto::Tensor &value = *axis->set("value").mutable_tensor();
    value.set_dtype(proto::DT_INT64);
    value.add_int64_val(getAttr(*gather->def, "batch_dims").i());
    gather->set("Taxis").set_type(proto::DT_INT64);
    gather->inputs.push_back({axis});
  }

  /// From a Merge on, a reference may be one of several. There it becomes a value.
  static Error passValues(Node *merge) {
    SmallVector<Node *> pending{merge};
    while (!pending.empty()) {
      Node *node = pending.pop_back_val();
      if (!node->getOp().starts_with("Ref"))
        continue;
      node->edit().set_op(withoutRef(node->getOp()).str());
      for (Use use : node->uses) {
        if (use.operand == Use::kControl || !takesRef(use))
          continue;
        if (!forwards(use) && !merges(use.user))
          return error("node '{0}' writes it through a reference that is chosen at run time",
                       use.user->def->name());
        pending.push_back(use.user);
      }
    }
    return Error::success();
  }

  Error lowerReference(const VariableUses &uses) {
    for (Use use : uses.readers)
      if (merges(use.user))
        if (Error failure = passValues(use.user))
          return failure;
    if (uses.writers.empty()) {
      readOnce(uses);
      for (Node *forwarder : uses.forwarders)
        forwarder->edit().set_op(withoutRef(forwarder->getOp()).str());
      return Error::success();
    }
    makeHandle(uses.variable, uses.variable->variable);
    for (Node *forwarder : uses.forwarders)
      retype(forwarder, proto::DT_RESOURCE);
    for (auto [user, operand] : uses.readers) {
      Output &input = user->inputs[operand];
      Node *read =
          subgraph.add(input.node->def->name() + "/value", "ReadVariableOp", input, getGate(user));
      read->set("dtype").set_type(uses.getDtype());
      user->edit();
      input = {read};
    }
    return Error::success();
  }

  /// A node looks at a reference only when it runs. So its reads wait for all that it waits for.
  ArrayRef<Node *> getGate(Node *user) {
    auto [gate, isNew] = gates.try_emplace(user);
    if (isNew)
      gate->second = addGate(subgraph, user);
    return gate->second;
  }

  Error lowerWriter(Node *node) {
    StringRef old = node->getOp();
    std::string op = old == "IsVariableInitialized" ? "VarIsInitializedOp"
                     : old.starts_with("Assign")    ? (old + "VariableOp").str()
                                                    : ("Resource" + old).str();
    if (getSignature(op).input_arg().empty())
      return error("node '{0}': '{1}' has no counterpart for resource variables", node->def->name(),
                   old);
    if (!returnsRef(node)) {
      replaceOp(node, *node->def, op, "", "");
      return Error::success();
    }
    // The node goes on standing for the variable after the write.
    Node *write = subgraph.add(node->def->name() + "/" + op, op, node->inputs, node->controls);
    replaceOp(write, *node->def, op, "T", "dtype");
    node->reset("Identity");
    node->set("T").set_type(proto::DT_RESOURCE);
    node->inputs.truncate(1);
    node->controls = {write};
    return Error::success();
  }

  Subgraph &subgraph;
  DenseMap<Node *, SmallVector<Node *, 1>> gates;
};

} // namespace

VariableUses findUses(Node *variable) {
  VariableUses uses{variable, {}, {}, {}};
  bool isRef = isRefVariable(*variable->def);
  SmallVector<Node *> aliases{variable};
  while (!aliases.empty()) {
    for (Use use : aliases.pop_back_val()->uses) {
      if (use.operand == Use::kControl)
        continue;
      if (forwards(use)) {
        uses.forwarders.push_back(use.user);
        aliases.push_back(use.user);
      } else if (isRef && takesRef(use) && !merges(use.user)) {
        uses.writers.push_back(use.user);
        if (use.operand == 0 && returnsRef(use.user))
          aliases.push_back(use.user);
      } else {
        uses.readers.push_back(use);
      }
    }
  }
  return uses;
}

SmallVector<Node *> findPossibleWriters(Node *variable) {
  VariableUses uses = findUses(variable);
  for (Use use : uses.readers)
    if (isRefVariable(*variable->def) ? merges(use.user) : !isPlainRead(use))
      uses.writers.push_back(use.user);
  return uses.writers;
}

SmallVector<Node *, 1> addGate(Subgraph &subgraph, Node *user) {
  if (user == &subgraph.sink || withoutRef(user->getOp()) == "Merge" ||
      user->inputs.size() + user->controls.size() == 1)
    return {};
  Node *gate = subgraph.add(user->def->name() + "/ready", "NoOp", {}, user->controls);
  for (Output input : user->inputs)
    gate->controls.push_back(input.node);
  return {gate};
}

Error lowerVariables(Subgraph &subgraph) { return VariableLowering(subgraph).run(); }

} // namespace mlir::tfx::saved_model
