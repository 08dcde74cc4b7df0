// Which tensors callers must feed, which they may feed, and which are fixed.

#include "Plan.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Graph/GraphDef.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx::saved_model {
namespace {

/// The constant that a PlaceholderWithDefault gives, or null.
const proto::Tensor *findConstantDefault(const proto::NodeDef &node, const NodesByName &graph) {
  const proto::NodeDef &source = getProducer(node.input().empty() ? "" : node.input(0), graph);
  return source.op() == "Const" ? &getAttr(source, "value").tensor() : nullptr;
}

/// To fix a flag at true may freeze the training branch in, and the user could not undo that.
bool staysOptional(const proto::NodeDef &node, std::optional<double> value, bool findsInputs) {
  if (getAttr(node, "dtype").type() != proto::DT_BOOL)
    return findsInputs;
  StringRef name = node.name();
  return value != 0.0 &&
         (findsInputs || name.contains_insensitive("train") || name.contains_insensitive("phase"));
}

/// The sizes that a cut had do not bind the user.
Error takeShape(TensorType &type, ArrayRef<int64_t> sizes, bool isCut) {
  auto wanted = RankedTensorType::get(sizes, type.getElementType());
  if (isCut ? type.hasRank() && type.getRank() != wanted.getRank()
            : failed(verifyCompatibleShape(type, wanted)))
    return error("it is {0}, and cannot be {1}", describeTensor(type), describeTensor(wanted));
  SmallVector<int64_t> both(sizes);
  for (auto [axis, size] : llvm::enumerate(both))
    if (type.hasRank() && ShapedType::isDynamic(size))
      size = type.getShape()[axis];
  type = wanted.clone(both);
  return Error::success();
}

} // namespace

bool Port::hasName(StringRef name) const {
  return name == key || llvm::is_contained(otherKeys, name) ||
         splitTensorName(name) == splitTensorName(tensor);
}

void Plan::describeInputs(EntryPoint &entry, const SavedModelOptions &options) {
  std::vector<Port> ports;
  for (Port &port : entry.inputs) {
    auto first = llvm::find_if(ports, [&](const Port &other) {
      return splitTensorName(other.tensor) == splitTensorName(port.tensor);
    });
    if (first == ports.end()) {
      ports.push_back(std::move(port));
      continue;
    }
    first->otherKeys.push_back(port.key);
    first->defaultValue = first->defaultValue ? first->defaultValue : port.defaultValue;
  }
  for (const auto &[name, value] : options.inputValues) {
    auto port = llvm::find_if(ports, [&](const Port &other) { return other.key == name; });
    if (port == ports.end())
      port = llvm::find_if(ports, [&](const Port &other) { return other.hasName(name); });
    const proto::NodeDef *node = graph.lookup(splitTensorName(name).first);
    if (port == ports.end() && node && isPlaceholder(*node))
      port = ports.insert(port, {node->name(), name});
    if (port != ports.end())
      port->fixedValue = &value;
  }

  entry.inputs.clear();
  for (Port &port : ports) {
    const proto::NodeDef *node = graph.lookup(splitTensorName(port.tensor).first);
    bool isOptional = node && node->op() == "PlaceholderWithDefault" && !port.isCut &&
                      !port.fixedValue && !port.defaultValue;
    if (isOptional)
      port.defaultValue = findConstantDefault(*node, graph);
    (isOptional && !port.defaultValue ? entry.computedInputs : entry.inputs)
        .push_back(std::move(port));
  }
}

Error Plan::fixInputs(PlannedFunction &function, const SavedModelOptions &options,
                      ImportedModel &model) {
  Subgraph &subgraph = function.subgraph;
  for (Node *node : subgraph.inputs) {
    const Port &port = *node->feed;
    if (!port.fixedValue)
      continue;
    TensorType type;
    ElementsAttr value;
    graph::AttrEntries &attrs = *node->reset("Const").mutable_attr();
    proto::Tensor &tensor = *setAttr(attrs, "value").mutable_tensor();
    Error failure = findInputType(port).moveInto(type);
    for (const auto &[name, sizes] : options.inputShapes) {
      if (!failure && port.hasName(name)) {
        failure = takeShape(type, sizes, port.isCut);
        model.shapesOfFixedInputs.insert(name);
      }
    }
    if (!failure)
      failure = parseValue(*port.fixedValue, type).moveInto(value);
    if (!failure)
      failure = converter.exportTensor(value, tensor);
    if (failure)
      return error("cannot fix the input '{0}': {1}", port.key, toString(std::move(failure)));
    setAttr(attrs, "dtype").set_type(tensor.dtype());
    model.fixedInputs[port.key] = {port.tensor, *port.fixedValue, /*isDefault=*/false,
                                   llvm::to_vector(value.getShapedType().getShape())};
    node->feed = nullptr;
  }
  std::erase_if(subgraph.inputs, [](Node *input) { return !input->feed; });
  return Error::success();
}

// Callers cannot feed what the signature does not list.
void Plan::takeDefaults(PlannedFunction &function, ImportedModel &model) {
  EntryPoint &entry = function.entry;
  for (Node *node : function.subgraph.nodes) {
    if (node->getOp() != "PlaceholderWithDefault")
      continue;
    const std::string &name = node->def->name();
    auto listed = llvm::find_if(entry.computedInputs, [&](const Port &port) {
      return splitTensorName(port.tensor).first == name;
    });
    if (listed != entry.computedInputs.end()) {
      node->set(kInputKey).set_s(listed->key);
      continue;
    }
    const proto::Tensor *constant = findConstantDefault(*node->def, graph);
    std::optional<double> value = constant ? getScalar(*constant, converter) : std::nullopt;
    if (function.initializerType.empty() && staysOptional(*node->def, value, entry.findsInputs)) {
      entry.computedInputs.push_back({name, name});
      node->set(kInputKey).set_s(name);
      continue;
    }

    proto::DataType dtype = getAttr(*node->def, "dtype").type();
    std::string text;
    if (value && dtype == proto::DT_BOOL)
      text = *value != 0 ? "true" : "false";
    else if (value)
      llvm::raw_string_ostream(text) << llvm::format("%.7g", *value);
    model.fixedInputs[name] = {name, text, /*isDefault=*/true};
    proto::TensorShape shape = getAttr(*node->def, "shape").shape();
    graph::AttrEntries &attrs = *node->reset("Identity").mutable_attr();
    setAttr(attrs, "T").set_type(dtype);
    *setAttr(attrs, "_output_shapes").mutable_list()->add_shape() = shape;
  }
}

Error Plan::findInputs(PlannedFunction &function) {
  Subgraph &subgraph = function.subgraph;
  bool isCut = llvm::any_of(subgraph.inputs, [](Node *input) { return input->feed->isCut; });
  for (Node *input : subgraph.inputs)
    if (input->feed->isCut && input->uses.empty())
      return error("the outputs do not depend on '{0}', which is to be an input", input->feed->key);
  if (function.entry.findsInputs || isCut)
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

Expected<TensorType> Plan::findInputType(const Port &port) const {
  auto [name, index] = splitTensorName(port.tensor);
  Expected<SmallVector<Type>> types = findOutputTypes(*graph.lookup(name), converter, isLegacy);
  if (!types)
    return types.takeError();
  if (index >= std::ssize(*types))
    return error("'{0}' is not an output of its node", port.tensor);
  auto type = cast<TensorType>((*types)[index]);
  type = type.cloneWith(std::nullopt, tf_type::getPlainElementType(type));
  if (type.hasRank() || !port.shape || port.shape->dim().empty())
    return type;
  return converter.importTensorType(type.getElementType(), port.shape);
}

Error Plan::checkFixedInputs(const SavedModelOptions &options) const {
  for (const auto &[name, value] : options.inputValues) {
    bool isFixed = false;
    SetVector<StringRef> keys;
    for (const PlannedFunction &function : functions) {
      for (const Port &port : llvm::concat<const Port>(function.entry.inputs, function.foundInputs,
                                                       function.entry.computedInputs)) {
        isFixed |= port.fixedValue == &value;
        keys.insert(port.key);
      }
    }
    if (!isFixed)
      return error("there is no input '{0}' to fix; the inputs are: {1}", name,
                   keys.empty() ? "(none)" : llvm::join(keys, ", "));
  }
  return Error::success();
}

} // namespace mlir::tfx::saved_model
