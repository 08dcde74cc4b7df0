// The entry function becomes the graph, with a node for each argument and result.

#include "Export.h"
#include "tfx/Support/EntryNames.h"

namespace mlir::tfx::graph {
namespace {

using Node = ExportedNode;

/// Splits `node:1`.
std::pair<StringRef, unsigned> splitTensorName(StringRef name) {
  constexpr unsigned kMaxIndex = 1 << 16;
  auto [node, suffix] = name.rsplit(':');
  unsigned index = 0;
  return suffix.getAsInteger(10, index) || index > kMaxIndex ? std::pair(name, 0U)
                                                             : std::pair(node, index);
}

class EntryExporter {
public:
  EntryExporter(ExportState &state, func::FuncOp entry)
      : state(state), entry(entry), listed(entry), keys(EntryNames::fromKeys(entry)),
        body(state, /*isLibrary=*/false) {}

  LogicalResult run(proto::GraphDef &graph) {
    for (BlockArgument argument : entry.getArguments())
      if (failed(addInput(argument)))
        return failure();
    ValueRange results = entry.front().back().getOperands();
    if (failed(body.exportBlock(entry.front())) ||
        failed(state.hasArgNodes ? addRetvals(results) : addOutputs(results)))
      return failure();
    body.finish();
    if (state.origins)
      state.origins->entry.op = entry;
    else
      dropDanglingColocations();
    recordNames();
    body.moveNodes(*graph.mutable_node(), state.origins ? &state.origins->entry : nullptr);
    return success();
  }

private:
  void recordNames() {
    auto spell = [](Node::Output tensor) {
      return tensor.node->def.name() + ":" + std::to_string(tensor.index);
    };
    for (Value argument : entry.getArguments())
      state.names.inputs.push_back(spell(body.getOutput(argument)));
    for (const auto &[group, slot] : resultSlots)
      state.names.outputs.push_back(spell({outputNodes.lookup(group), slot}));
    for (Node &node : body.getNodes())
      if (node.origin && node.origin->getParentOp()->hasAttr(TFXDialect::kInitNode))
        state.names.init = node.def.name();
  }

  LogicalResult addInput(BlockArgument argument) {
    unsigned index = argument.getArgNumber();
    DictionaryAttr attrs = entry.getArgAttrDict(index);
    StringRef name = index < keys.inputs.size() ? StringRef(keys.inputs[index]) : "bound_input";
    if (index < listed.inputs.size())
      name = listed.inputs[index];
    name.consume_back(":0");
    Node *node = body.addNode(state.hasArgNodes ? "_Arg" : "Placeholder", name, Node::Interface, {},
                              argument.getType(), entry.getLoc());
    if (!node)
      return failure();
    body.bind(argument, *node);
    if (ElementsAttr value = getDefaultInput(entry, index); value && !state.hasArgNodes)
      if (failed(checkExport(makeOptional(*node, value), entry)))
        return failure();
    if (auto device = attrs ? attrs.getAs<StringAttr>("tf.device") : nullptr)
      node->def.set_device(device.str());
    AttrEntries &entries = *node->def.mutable_attr();
    if (state.hasArgNodes)
      setAttr(entries, "index").set_i(index);
    if (state.hasArgNodes && isa<RankedTensorType>(argument.getType())) {
      setAttr(entries, kOutputShapes);
      writeOutputShapes(state.converter, argument.getType(), entries);
    }
    return success(succeeded(checkExport(
                       exportPrefixed(state.converter, attrs, entries, "tf.device"), entry)) &&
                   succeeded(checkExport(
                       state.converter.exportHandleData(argument.getType(), entries), entry)));
  }

  Error makeOptional(Node &input, ElementsAttr value) {
    Node &constant = body.addBareNode(input.def.name() + "/default", Node::Generated);
    constant.def.set_op("Const");
    constant.signature = lookupSignature("Const");
    input.def.set_op("PlaceholderWithDefault");
    input.inputs = {{&constant, 0}};
    AttrEntries &entries = *constant.def.mutable_attr();
    setAttr(entries, "dtype") = *findAttr(input.def.attr(), "dtype");
    return state.converter.exportTensor(value, *setAttr(entries, "value").mutable_tensor());
  }

  /// Gives a result's node the device and the attributes that any node may have.
  LogicalResult describeResult(unsigned index, Node &node) {
    SmallVector<NamedAttribute> attrs;
    for (NamedAttribute attr : function_interface_impl::getResultAttrs(entry, index)) {
      if (auto device = dyn_cast<StringAttr>(attr.getValue());
          device && attr.getName() == "tf.device")
        node.def.set_device(device.str());
      else if (attr.getName().getValue().starts_with("tf._"))
        attrs.push_back(attr);
    }
    return checkExport(state.converter.exportAttrs(attrs, "tf.", *node.def.mutable_attr()), entry);
  }

  LogicalResult addRetvals(ValueRange results) {
    // In a graph that is imported again, the ops keep their names.
    bool isNamed = !state.origins && listed.outputs.size() == results.size();
    for (auto [index, result] : llvm::enumerate(results)) {
      Node *node =
          body.addNode("_Retval", isNamed ? StringRef(listed.outputs[index]) : "retval",
                       isNamed ? Node::Interface : Node::Generated, result, {}, entry.getLoc());
      if (!node || failed(describeResult(index, *node)) ||
          failed(checkExport(
              state.converter.exportHandleData(result.getType(), *node->def.mutable_attr()),
              entry)))
        return failure();
      setAttr(*node->def.mutable_attr(), "index").set_i(static_cast<int64_t>(index));
    }
    return success(body.getPendingEffects().empty() ||
                   body.addJoin(kControlSink, Node::Interface, {}, entry.getLoc()));
  }

  /// A node that has an output's name already is that output. Otherwise a new node gets the name,
  /// and waits for the function's effects, so that to fetch it is to call the function.
  LogicalResult addOutputs(ValueRange results) {
    bool isNamed = listed.outputs.size() == results.size();
    llvm::MapVector<std::string, SmallVector<Value>, llvm::StringMap<unsigned>> groups;
    for (auto [index, result] : llvm::enumerate(results)) {
      auto [node, slot] = splitTensorName((isNamed ? listed : keys).outputs[index]);
      std::string key = node.str();
      // Two results may claim one tensor name.
      while (slot < groups[key].size() && groups[key][slot] && groups[key][slot] != result)
        key += "_" + std::to_string(index);
      groups[key].resize(std::max<size_t>(groups[key].size(), slot + 1));
      groups[key][slot] = result;
      resultSlots.emplace_back(key, slot);
    }

    bool isFunctional = llvm::any_of(body.getPendingEffects(), [&](Node *node) {
      return node->origin && node->origin->getParentOp() == entry;
    });
    // Such as a training op beside the loss, which to fetch is not to train.
    bool areEffectsOutputs =
        state.isForInference && !isFunctional && !listed.controlOutputs.empty();
    for (auto &[name, values] : groups) {
      Node *producer = body.getOutput(values.back()).node;
      bool isThere =
          isNamed && !isFunctional && producer->def.name() == name &&
          producer->claim != Node::Generated &&
          llvm::all_of(llvm::enumerate(values), [&](auto slot) {
            return !slot.value() || body.getOutput(slot.value()) ==
                                        Node::Output{producer, static_cast<unsigned>(slot.index())};
          });
      std::ranges::replace(values, Value(), Value(values.back()));
      if (isThere)
        producer->claim = Node::Interface;
      else if (areEffectsOutputs)
        producer = body.addNode(values.size() > 1 ? "IdentityN" : "Identity", name, Node::Interface,
                                values, ValueRange(values).getTypes(), entry.getLoc());
      else
        producer = body.addJoin(name, Node::Interface, values, entry.getLoc());
      if (!producer)
        return failure();
      outputNodes[name] = producer;
    }
    for (auto [index, slot] : llvm::enumerate(resultSlots))
      if (Node &node = *outputNodes[slot.first]; !node.origin && node.inputs.size() == 1)
        if (failed(describeResult(index, node)))
          return failure();

    ArrayRef<std::string> targets = listed.controlOutputs;
    llvm::StringSet<> existing;
    for (Node &node : body.getNodes())
      if (node.claim != Node::Generated)
        existing.insert(node.def.name());
    if (targets.empty() && results.empty() && !body.getPendingEffects().empty())
      return success(body.addJoin("effects",
                                  existing.contains("effects") ? Node::Generated : Node::Interface,
                                  {}, entry.getLoc()));
    return success(llvm::all_of(targets, [&](StringRef name) {
      return !existing.insert(name).second ||
             body.addJoin(name, Node::Interface, {}, entry.getLoc());
    }));
  }

  /// TensorFlow refuses a graph that is colocated with a node that it does not have. That happens
  /// when the names were lost, or when the node became an argument.
  void dropDanglingColocations() {
    llvm::StringSet<> names;
    for (Node &node : body.getNodes())
      names.insert("loc:@" + node.def.name());
    for (Node &node : body.getNodes()) {
      AttrEntries &attrs = *node.def.mutable_attr();
      auto group = llvm::find_if(attrs, [](const auto &attr) { return attr.key() == "_class"; });
      if (group == attrs.end() || (node.claim != Node::Generated && entry.getNumArguments() == 0))
        continue;
      auto &members = *group->mutable_value()->mutable_list()->mutable_s();
      llvm::erase_if(members, [&](StringRef member) { return !names.contains(member); });
      if (members.empty())
        attrs.erase(group);
    }
  }

  ExportState &state;
  func::FuncOp entry;
  /// The names in `tf.entry_function`, and those for the values that it does not list.
  EntryNames listed;
  EntryNames keys;
  BodyExporter body;
  /// For each result, the name that its node asked for, and which output of that node it is.
  SmallVector<std::pair<std::string, unsigned>> resultSlots;
  llvm::StringMap<Node *> outputNodes;
};

} // namespace

LogicalResult exportEntry(ExportState &state, func::FuncOp entry, proto::GraphDef &graph) {
  return EntryExporter(state, entry).run(graph);
}

} // namespace mlir::tfx::graph
