// Starting and ending an entry point at other tensors than its signature's.

#include "Plan.h"
#include "tfx/Support/Nodes.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {
namespace saved_model {
namespace {

class NameResolver {
public:
  NameResolver(const proto::MetaGraphDef &meta, const NodesByName &graph,
               const FunctionsByName &library)
      : meta(meta), graph(graph), library(library) {}

  /// Whether the name means a node of the graph itself. In the graph of a TF2 model, only the calls
  /// and what they take are more than plumbing, and a variable's name means its value.
  bool isOuter(StringRef tensor, bool mayBeInner) const {
    const proto::NodeDef *node = graph.lookup(splitTensorName(tensor).first);
    if (!node || !mayBeInner)
      return node;
    return node->op() != "VarHandleOp" &&
           (!meta.has_object_graph_def() || isPlaceholder(*node) || findCallee(*node, library));
  }

  /// The graph's calls that reach a node of this name.
  std::vector<std::string> findCallsOf(StringRef tensor) const {
    std::vector<std::string> calls;
    for (const proto::NodeDef &call : meta.graph_def().node()) {
      SetVector<const proto::FunctionDef *> reached;
      reached.insert(findCallee(call, library));
      bool isFound = false;
      for (size_t next = 0; next < reached.size() && !isFound; ++next) {
        if (!reached[next])
          continue;
        for (const proto::NodeDef &node : reached[next]->node_def()) {
          isFound |= node.name() == splitTensorName(tensor).first;
          reached.insert(findCallee(node, library));
        }
      }
      if (isFound && !reached[0]->signature().output_arg().empty())
        calls.push_back(call.name());
    }
    return calls;
  }

  Error reportUnknown(StringRef tensor, const EntryPoint &entry) const {
    StringRef name = splitTensorName(tensor).first;
    if (!findCallsOf(name).empty())
      return error("the node '{0}' is inside a function, where only tfx-freeze can cut", name);
    auto keys = llvm::map_to_vector(entry.outputs, [](const Port &port) { return port.key; });
    return reportUnknownNode(name, llvm::to_vector_of<StringRef>(graph.keys()), keys);
  }

private:
  const proto::MetaGraphDef &meta;
  const NodesByName &graph;
  const FunctionsByName &library;
};

void addOnce(std::vector<Port> &ports, const Port &port) {
  if (llvm::none_of(ports, [&](const Port &other) { return other.key == port.key; }))
    ports.push_back(port);
}

Port makePort(StringRef tensor) {
  tensor.consume_back(":0");
  return {tensor.str(), tensor.str()};
}

/// A name is a key of the signature, or else a tensor.
Error cutOutputs(EntryPoint &entry, const NameResolver &names, const SavedModelOptions &options,
                 ImportedModel &model) {
  std::vector<Port> outputs;
  std::vector<Port> leads;
  for (StringRef name : options.outputs) {
    Port port = makePort(name);
    auto known = llvm::concat<Port>(entry.outputs, entry.inputs);
    auto found = llvm::find_if(known, [&](const Port &other) { return other.key == port.key; });
    if (found != known.end()) {
      addOnce(outputs, *found);
    } else if (names.isOuter(name, options.allowsInnerNames)) {
      addOnce(outputs, port);
    } else {
      leads.insert(leads.end(), entry.outputs.begin(), entry.outputs.end());
      if (entry.outputs.empty())
        llvm::append_range(leads, llvm::map_range(names.findCallsOf(name), makePort));
      if (!options.allowsInnerNames || leads.empty())
        return names.reportUnknown(name, entry);
      model.innerOutputs.push_back(name.str());
    }
  }
  // A name that only the frozen graph has is found in the graph that the signature gives.
  entry.findsInputs |= !outputs.empty() || entry.outputs.empty();
  for (const Port &lead : leads)
    addOnce(outputs, lead);
  entry.outputs = std::move(outputs);
  entry.targets.clear();
  return Error::success();
}

Error cutInputs(EntryPoint &entry, const NameResolver &names, const SavedModelOptions &options,
                ImportedModel &model) {
  for (StringRef name : options.inputs) {
    Port port = makePort(name);
    auto isSame = [&](const Port &other) { return other.hasName(port.key); };
    if (llvm::any_of(entry.inputs, isSame))
      continue;
    port.isCut = true;
    if (names.isOuter(name, options.allowsInnerNames))
      entry.inputs.push_back(port);
    else if (options.allowsInnerNames)
      model.innerInputs.push_back(name.str());
    else
      return names.reportUnknown(name, entry);
  }
  return Error::success();
}

/// The nodes whose values the outputs need, and those that keep them in their branch or loop.
SetVector<Node *> findValueSources(Subgraph &subgraph) {
  SetVector<Node *> needed;
  needed.insert(&subgraph.sink);
  for (size_t next = 0; next < needed.size(); ++next) {
    for (Output input : needed[next]->inputs)
      needed.insert(input.node);
    for (Node *control : needed[next]->controls)
      if (control->getOp() == "Identity" && !control->inputs.empty() &&
          control->inputs[0].node->getOp().contains("Switch"))
        needed.insert(control);
  }
  return needed;
}

} // namespace

Error cutEntryPoint(EntryPoint &entry, const proto::MetaGraphDef &meta, const NodesByName &graph,
                    const FunctionsByName &library, const SavedModelOptions &options,
                    ImportedModel &model) {
  NameResolver names(meta, graph, library);
  if (!options.inputs.empty() || !options.outputs.empty())
    entry.method.clear();
  if (Error failure =
          options.outputs.empty() ? Error::success() : cutOutputs(entry, names, options, model))
    return failure;
  return cutInputs(entry, names, options, model);
}

void dropWhatFedCuts(Subgraph &subgraph, const NodesByName &graph) {
  SetVector<StringRef> upstream;
  for (Node *input : subgraph.inputs)
    if (input->feed->isCut)
      upstream.insert(splitTensorName(input->feed->tensor).first);
  if (upstream.empty())
    return;
  DenseSet<StringRef> cuts(upstream.begin(), upstream.end());
  for (size_t next = 0; next < upstream.size(); ++next)
    if (const proto::NodeDef *node = graph.lookup(upstream[next]))
      for (StringRef input : node->input())
        if (!input.starts_with("^"))
          upstream.insert(splitTensorName(input).first);

  // What takes its data from the old sources goes with them, such as a check of the raw input.
  SetVector<Node *> needed = findValueSources(subgraph);
  SetVector<Node *> starved;
  DenseSet<Node *> dropped;
  for (Node *node : subgraph.nodes) {
    StringRef name = node->feed ? splitTensorName(node->feed->tensor).first : node->def->name();
    if (needed.contains(node) || !upstream.contains(name) || (node->feed && node->feed->isCut))
      continue;
    dropped.insert(node);
    if (cuts.contains(name) || isPlaceholder(*node->def) ||
        (isStateful(*node->def) && !isVariable(*node->def)))
      starved.insert(node);
  }
  for (size_t next = 0; next < starved.size(); ++next)
    for (Use use : starved[next]->uses)
      if (use.operand != Use::kControl)
        starved.insert(use.user);
  dropped.insert_range(starved);
  for (Node *node : dropped) {
    for (Use use : node->uses) {
      if (use.operand != Use::kControl)
        continue;
      use.user->edit();
      llvm::erase(use.user->controls, node);
    }
  }
  subgraph.prune();
}

} // namespace saved_model

llvm::Error reportUnknownNode(StringRef name, ArrayRef<StringRef> names,
                              ArrayRef<std::string> outputKeys) {
  return graph::error("there is no node '{0}'{1}{2}; the nearest names are: {3}. "
                      "`tfx-freeze --list-nodes` shows all",
                      name, outputKeys.empty() ? "" : "; the signature's outputs are: ",
                      llvm::join(outputKeys, ", "), listNearestNames(name, names, 8));
}

} // namespace mlir::tfx
