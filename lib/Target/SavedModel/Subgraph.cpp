#include "Subgraph.h"

#include "Target/GraphDef/Import.h"
#include "tfx/Dialect/Queries.h"

namespace mlir::tfx::saved_model {

Error indexNodes(const graph::NodeDefs &nodes, NodesByName &index) {
  for (const proto::NodeDef &node : nodes)
    if (!index.try_emplace(node.name(), &node).second)
      return error("two nodes have the name '{0}'", node.name());
  return Error::success();
}

std::pair<StringRef, int> splitTensorName(StringRef name) {
  auto [node, suffix] = name.split(':');
  int index = 0;
  return {node, !suffix.empty() && suffix.getAsInteger(10, index) ? -1 : index};
}

const proto::AttrValue &getAttr(const proto::NodeDef &node, StringRef name) {
  const proto::AttrValue *value = findAttr(node.attr(), name);
  return value ? *value : proto::AttrValue::default_instance();
}

void eraseAttr(proto::NodeDef &node, StringRef name) {
  llvm::erase_if(*node.mutable_attr(), [&](const auto &entry) { return entry.key() == name; });
}

bool isStateful(const proto::NodeDef &node) {
  const graph::Signature *signature = graph::lookupSignature(node.op());
  return !signature || signature->def.is_stateful();
}

const proto::FunctionDef *findCallee(const proto::NodeDef &node, const FunctionsByName &library) {
  bool namesFunction = node.op() == "PartitionedCall" || node.op() == "StatefulPartitionedCall";
  return library.lookup(namesFunction ? getAttr(node, "f").func().name() : node.op());
}

const proto::NodeDef &getProducer(StringRef tensor, const NodesByName &graph) {
  // The bound ends a cycle.
  constexpr int kMaxCopies = 64;
  const proto::NodeDef *node = graph.lookup(splitTensorName(tensor).first);
  for (int step = 0;
       step < kMaxCopies && node && node->op() == "Identity" && node->input_size() == 1; ++step)
    node = graph.lookup(splitTensorName(node->input(0)).first);
  return node ? *node : proto::NodeDef::default_instance();
}

Expected<SmallVector<Type>> findOutputTypes(const proto::NodeDef &node, graph::Converter &converter,
                                            bool isLegacy) {
  Expected<const graph::Signature &> signature = graph::findSignature(node.op());
  if (!signature)
    return signature.takeError();
  graph::ImportedNode imported;
  imported.def = &node;
  imported.signature = &*signature;
  imported.isLegacy = isLegacy;
  if (Error failure = imported.applySignature(converter))
    return failure;
  return llvm::to_vector(imported.outputTypes);
}

std::string getStateKey(const proto::NodeDef &node) {
  const std::string &shared = getAttr(node, "shared_name").s();
  return getAttr(node, "container").s() + '\0' +
         (shared.empty() || shared == TF::kAnonymous ? node.name() : shared);
}

proto::NodeDef &Node::edit() {
  if (!copy)
    copy = std::make_unique<proto::NodeDef>(*def);
  def = copy.get();
  return *copy;
}

proto::NodeDef &Node::reset(StringRef op) {
  edit().set_op(op.str());
  copy->clear_attr();
  copy->clear_experimental_type();
  return *copy;
}

Node *Subgraph::add(const Twine &name, StringRef op, ArrayRef<Output> inputs,
                    ArrayRef<Node *> controls) {
  std::string base = name.str();
  std::ranges::replace(base, ':', '_');
  std::string unique = base;
  while (graph.contains(unique) || byName.contains(unique))
    unique = base + "_" + std::to_string(++suffixes[base]);
  Node *node = byName[unique] = &storage.emplace_back();
  node->def = &proto::NodeDef::default_instance();
  node->reset(op).set_name(unique);
  node->inputs.assign(inputs.begin(), inputs.end());
  node->controls.assign(controls.begin(), controls.end());
  return node;
}

Expected<Node *> Subgraph::findNode(StringRef name) {
  const proto::NodeDef *def = graph.lookup(name);
  if (!def)
    return error("there is no node '{0}'", name);
  Node *&node = byName[name];
  if (!node) {
    node = &storage.emplace_back();
    node->def = def;
    unconnected.push_back(node);
  }
  return node;
}

Expected<Node *> Subgraph::addFeed(const Port &port) {
  auto [name, index] = splitTensorName(port.tensor);
  if (!graph.contains(name) || index < 0)
    return error("'{0}' stands for '{1}', which is no tensor of the graph", port.key, port.tensor);
  Node *&node = feeds[{name, index}];
  if (node)
    return error("'{0}' and '{1}' both feed '{2}'", node->feed->key, port.key, port.tensor);
  node = add(name + "/fed", "Placeholder");
  node->feed = &port;
  return node;
}

Error Subgraph::addEdge(StringRef input, Node &user) {
  bool isControl = input.consume_front("^");
  auto [name, index] = splitTensorName(input);
  if (index < 0)
    return error("'{0}' is not the name of a tensor", input);
  if (Node *feed = feeds.lookup({name, index})) {
    user.edit();
    if (!isControl)
      user.inputs.push_back({feed});
    // Only a placeholder has nothing more to do once it is fed.
    if (!isControl || isPlaceholder(*graph.lookup(name)))
      return Error::success();
  }
  Expected<Node *> node = findNode(name);
  if (!node)
    return node.takeError();
  if (isControl)
    user.controls.push_back(*node);
  else
    user.inputs.push_back({*node, index});
  return Error::success();
}

Error Subgraph::connectNewNodes() {
  while (!unconnected.empty()) {
    Node *node = unconnected.pop_back_val();
    for (StringRef input : graph.lookup(node->def->name())->input())
      if (Error failure = addEdge(input, *node))
        return error("node '{0}': {1}", node->def->name(), toString(std::move(failure)));
  }
  return Error::success();
}

Expected<Node *> Subgraph::require(StringRef name) {
  Expected<Node *> node = findNode(name);
  if (node)
    if (Error failure = connectNewNodes())
      return failure;
  return node;
}

Error Subgraph::slice(const EntryPoint &entry, ArrayRef<Port> assets) {
  sink.def = &proto::NodeDef::default_instance();
  for (const Port &input : entry.inputs)
    if (Error failure = addFeed(input).moveInto(inputs.emplace_back()))
      return failure;
  // A model may list an asset twice.
  for (const Port &asset : assets)
    if (!feeds.contains(splitTensorName(asset.tensor)))
      if (Error failure = addFeed(asset).takeError())
        return failure;
  for (const Port &output : entry.outputs)
    if (Error failure = StringRef(output.tensor).starts_with("^")
                            ? error("'{0}' is not the name of a tensor", output.tensor)
                            : addEdge(output.tensor, sink))
      return error("output '{0}': {1}", output.key, toString(std::move(failure)));
  for (const std::string &target : entry.targets)
    if (Error failure = addEdge("^" + target, sink))
      return failure;
  if (Error failure = connectNewNodes())
    return failure;
  prune();
  return Error::success();
}

void Subgraph::prune() {
  for (Node &node : storage)
    node.uses.clear();
  nodes.clear();
  auto reach = [&](Node *node, Use use) {
    if (node->uses.empty())
      nodes.push_back(node);
    node->uses.push_back(use);
  };
  for (size_t next = 0; next <= nodes.size(); ++next) {
    Node *user = next == 0 ? &sink : nodes[next - 1];
    for (auto [operand, input] : llvm::enumerate(user->inputs))
      reach(input.node, {user, static_cast<int>(operand)});
    for (Node *control : user->controls)
      reach(control, {user, Use::kControl});
  }
}

SmallVector<const proto::NodeDef *> Subgraph::finish() {
  return llvm::map_to_vector(nodes, [](Node *node) {
    if (proto::NodeDef *copy = node->copy.get()) {
      copy->clear_input();
      for (auto [source, index] : node->inputs)
        copy->add_input(source->def->name() + ":" + std::to_string(index));
      for (Node *control : node->controls)
        copy->add_input("^" + control->def->name());
    }
    return node->def;
  });
}

} // namespace mlir::tfx::saved_model
