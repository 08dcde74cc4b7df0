#include "Plan.h"

namespace mlir::tfx::saved_model {
namespace {

/// The devices were those of the machine that saved the model. Those of a TPU are part of the
/// program.
void dropPlacement(graph::NodeDefs &nodes) {
  for (proto::NodeDef &node : nodes) {
    if (!StringRef(node.device()).contains("TPU"))
      node.clear_device();
    eraseAttr(node, "_class");
  }
}

/// TF2 makes an anonymous table once, at load, but a graph would make an empty one in each run.
void nameTables(graph::NodeDefs &nodes) {
  for (proto::NodeDef &node : nodes)
    if (StringRef op = node.op(); op.consume_front("Anonymous") && op.contains("HashTable"))
      node.set_op((op + "V2").str());
}

/// Callers cannot feed what the signature does not list. Without a signature, only flags are fixed.
void takeDefaults(PlannedFunction &function) {
  for (Node *node : function.subgraph.nodes) {
    proto::DataType dtype = getAttr(*node->def, "dtype").type();
    if (node->getOp() != "PlaceholderWithDefault" ||
        (function.entry.findsInputs && dtype != proto::DT_BOOL))
      continue;
    proto::TensorShape shape = getAttr(*node->def, "shape").shape();
    graph::AttrEntries &attrs = *node->reset("Identity").mutable_attr();
    setAttr(attrs, "T").set_type(dtype);
    *setAttr(attrs, "_output_shapes").mutable_list()->add_shape() = shape;
  }
}

/// Each function gets a node of its own for a table, and only a name makes those one table.
void shareByName(Node *node) {
  const graph::Signature *signature = graph::lookupSignature(node->getOp());
  if (!signature || !signature->findAttr("shared_name") || node->variable)
    return;
  std::string key = getStateKey(*node->def);
  setAttr(*node->edit().mutable_attr(), "shared_name").set_s(key.substr(key.find('\0') + 1));
}

} // namespace

Error Plan::findInputs(PlannedFunction &function) {
  Subgraph &subgraph = function.subgraph;
  if (function.entry.findsInputs)
    std::erase_if(subgraph.inputs, [](Node *input) { return input->uses.empty(); });
  std::map<std::string, Node *> unfed;
  for (Node *node : subgraph.nodes)
    if (llvm::is_contained({"Placeholder", "PlaceholderV2"}, node->getOp()) && !node->feed)
      unfed[node->def->name()] = node;
  for (auto &[name, node] : unfed) {
    if (!function.entry.findsInputs)
      return error("it needs the placeholder '{0}', which is none of its inputs", name);
    node->feed = &function.foundInputs.emplace_back(Port{name, name});
    subgraph.inputs.push_back(node);
  }
  return Error::success();
}

Error Plan::addFunction(EntryPoint entry, StringRef initializerType) {
  PlannedFunction &function = functions.emplace_back(std::move(entry), graph);
  function.initializerType = initializerType;
  Error failure = function.subgraph.slice(function.entry, assets);
  if (!failure) {
    takeDefaults(function);
    foldSwitches(function.subgraph);
    failure = findInputs(function);
  }
  if (!failure || function.entry.findsInputs)
    return failure;
  return error("{0} '{1}': {2}", initializerType.empty() ? "signature" : "initializer",
               function.entry.name, toString(std::move(failure)));
}

void Plan::reachFunctions(const proto::NodeDef &node) {
  auto reach = [&](StringRef name) {
    if (const proto::FunctionDef *function = library.lookup(name))
      reached.insert(function);
  };
  reach(node.op());
  if (node.op() == "SymbolicGradient")
    llvm::for_each(gradientFunctions, reach);
  SmallVector<const graph::AttrEntries *> pending{&node.attr()};
  auto visit = [&](const proto::AttrValue::Function &function) {
    reach(function.name());
    pending.push_back(&function.attr());
  };
  while (!pending.empty()) {
    for (const proto::AttrEntry &entry : *pending.pop_back_val()) {
      if (entry.value().has_func())
        visit(entry.value().func());
      llvm::for_each(entry.value().list().func(), visit);
    }
  }
}

/// Fails if the node's state cannot be had, and notes the tables that must be filled.
Error Plan::checkRestored(const proto::NodeDef &node, bool isInFunction) {
  if (isInFunction && getAttr(node, "shared_name").s().empty())
    return Error::success();
  auto found = restored.find(getStateKey(node));
  if (found == restored.end())
    return Error::success();
  const RestoredState &state = found->second;
  if (!state.problem.empty())
    return error("cannot restore '{0}': {1}", state.node->name(), state.problem);
  if (isInFunction && isVariable(node))
    return error("cannot restore '{0}': a function makes a handle of its own for it", node.name());
  if (!isVariable(*state.node))
    tables.insert(&state);
  return Error::success();
}

/// The keys and values are read from variables that are made for them.
Error Plan::restoreTables() {
  if (tables.empty())
    return Error::success();
  if (Error failure = addFunction({.name = "restore"}, "restore_op"))
    return failure;
  Subgraph &subgraph = functions.back().subgraph;
  for (const RestoredState *table : tables) {
    const std::string &name = table->node->name();
    if (graph.lookup(name) != table->node)
      return error("cannot restore '{0}': only a function has a node for it", name);
    Expected<Node *> handle = subgraph.require(name);
    if (!handle)
      return handle.takeError();
    Node *import = subgraph.add(name + "/import", table->writer->op(), Output{*handle});
    subgraph.sink.controls.push_back(import);
    for (auto [part, tensor] : llvm::zip(std::array{"/keys", "/values"}, table->tensors)) {
      Node *variable = subgraph.add(name + part, "VarHandleOp");
      setAttr(*variable->edit().mutable_attr(), "dtype").set_type(tensor.dtype);
      setAttr(*variable->edit().mutable_attr(), "shape").mutable_shape()->set_unknown_rank(true);
      variable->variable = variable->def;
      restored[getStateKey(*variable->def)].tensors = {tensor};

      Node *read = subgraph.add(name + part + "/read", "ReadVariableOp", Output{variable});
      setAttr(*read->edit().mutable_attr(), "dtype").set_type(tensor.dtype);
      // TensorFlow's shape check wants a vector of keys, but a dense table saves a matrix.
      if (import->inputs.size() == 1 && (*handle)->getOp().contains("Dense")) {
        read = subgraph.add(name + "/any_keys", "PlaceholderWithDefault", Output{read});
        *read->edit().mutable_attr() = variable->def->attr();
      }
      setAttr(*import->edit().mutable_attr(), import->inputs.size() == 1 ? "Tin" : "Tout")
          .set_type(tensor.dtype);
      import->inputs.push_back({read});
    }
  }
  subgraph.prune();
  for (Node *node : subgraph.nodes)
    reachFunctions(*node->def);
  return Error::success();
}

Error Plan::planVariables(const llvm::StringMap<const proto::Tensor *> &constants) {
  llvm::StringSet<> assigned;
  for (PlannedFunction &function : functions) {
    for (Node *node : function.subgraph.nodes) {
      if (!node->variable)
        continue;
      std::string key = getStateKey(*node->variable);
      variables.insert({key, {node->variable, std::nullopt, constants.lookup(key)}});
      if (function.initializerType == "init_op" ||
          llvm::any_of(node->uses, [](Use use) { return use.user->getOp() == "AssignVariableOp"; }))
        assigned.insert(key);
    }
  }
  for (auto &[key, variable] : variables) {
    if (variable.constant)
      continue;
    if (auto found = restored.find(key); found != restored.end())
      variable.saved = found->second.tensors[0];
    else if (!assigned.contains(key))
      return error(
          "the variable '{0}' has no value: neither the restore op nor the init op sets it",
          variable.node->name());
  }
  return Error::success();
}

Error Plan::make(proto::MetaGraphDef &meta, const ModelFiles &files,
                 const SavedModelOptions &options) {
  proto::GraphDef &def = *meta.mutable_graph_def();
  dropPlacement(*def.mutable_node());
  if (meta.has_object_graph_def())
    nameTables(*def.mutable_node());
  for (const proto::FunctionDef &function : def.library().function())
    library[function.signature().name()] = &function;
  for (const auto &gradient : def.library().gradient())
    gradientFunctions.push_back(gradient.gradient_func());
  std::vector<EntryPoint> entries;
  if (Error failure = chooseEntryPoints(meta, options).moveInto(entries))
    return failure;
  if (Error failure = indexNodes(def.node(), graph))
    return failure;
  // Without a SavedModel around it, a graph has the paths of its assets as constants.
  if (Error failure = files.isMetaGraph() ? Error::success() : findAssets(meta).moveInto(assets))
    return failure;
  if (Error failure = planRestore(meta, graph, library).moveInto(restored))
    return failure;

  SmallVector<Subgraph *> signatures;
  for (EntryPoint &entry : entries) {
    if (Error failure = addFunction(std::move(entry), ""))
      return failure;
    signatures.push_back(&functions.back().subgraph);
  }
  if (Error failure = addFunction({.name = "init", .targets = findInitNodes(meta)}, "init_op"))
    return failure;
  llvm::StringMap<const proto::Tensor *> constants =
      simplifyInit(functions.back().subgraph, signatures);
  if (llvm::all_of(functions.back().subgraph.nodes,
                   [](Node *node) { return node->getOp() == "NoOp"; }))
    functions.pop_back();

  for (PlannedFunction &function : functions) {
    for (Node *node : function.subgraph.nodes) {
      if (Error failure = checkRestored(*node->def, /*isInFunction=*/false))
        return failure;
      reachFunctions(*node->def);
    }
    if (Error failure = lowerVariables(function.subgraph))
      return failure;
  }
  for (size_t next = 0; next < reached.size(); ++next) { // NOLINT(modernize-loop-convert): grows
    for (const proto::NodeDef &node : reached[next]->node_def()) {
      if (Error failure = checkRestored(node, /*isInFunction=*/true))
        return failure;
      reachFunctions(node);
    }
  }
  if (Error failure = restoreTables())
    return failure;
  for (PlannedFunction &function : functions)
    llvm::for_each(function.subgraph.nodes, shareByName);

  // The others stay in the arena, since the restore plan points into them.
  auto &all = *def.mutable_library()->mutable_function();
  int numKept = 0;
  for (int position = 0; position < all.size(); ++position)
    if (reached.contains(&all[position]))
      all.SwapElements(position, numKept++);
  while (all.size() > numKept)
    (void)all.UnsafeArenaReleaseLast();
  for (proto::FunctionDef &function : all)
    dropPlacement(*function.mutable_node_def());
  auto &gradients = *def.mutable_library()->mutable_gradient();
  auto isUnused = [&](const auto &gradient) {
    return !reached.contains(library.lookup(gradient.function_name())) ||
           !reached.contains(library.lookup(gradient.gradient_func()));
  };
  gradients.erase(llvm::remove_if(gradients, isUnused), gradients.end());
  def.mutable_library()->clear_registered_gradients();
  def.clear_debug_info();
  return planVariables(constants);
}

} // namespace mlir::tfx::saved_model
