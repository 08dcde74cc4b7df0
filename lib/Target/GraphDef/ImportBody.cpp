#include "Import.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Support/Nodes.h"

#include <numeric>

namespace mlir::tfx::graph {

using namespace tf_executor;

/// Each input and output costs memory, and a number in an attribute is all it takes to ask for it.
constexpr size_t kMaxValues = 1 << 22;

BodyImporter::BodyImporter(ImportState &state, func::FuncOp function, bool isLibrary,
                           const Origins::Function *origin)
    : state(state), function(function), isLibrary(isLibrary), origin(origin),
      builder(function.getContext()) {
  builder.createBlock(&function.getBody());
}

LogicalResult BodyImporter::check(Error failure, int node) {
  if (!failure)
    return success();
  InFlightDiagnostic diagnostic = emitError(function.getLoc());
  if (isLibrary)
    diagnostic << "function '" << function.getSymName() << "': ";
  if (node >= 0)
    diagnostic << "node '" << nodes[node].def->name() << "': ";
  return diagnostic << toString(std::move(failure));
}

Location BodyImporter::locate(const Node &node) {
  if (node.origin && !isa<FileLineColLoc, UnknownLoc>(node.origin->getLoc()))
    return node.origin->getLoc();
  Twine own(node.def->name());
  StringAttr name = isLibrary ? builder.getStringAttr(own + "@" + function.getSymName())
                              : builder.getStringAttr(own);
  LocationAttr source =
      node.origin ? LocationAttr(node.origin->getLoc()) : state.sources.lookup(name);
  return NameLoc::get(name, source ? Location(source) : builder.getUnknownLoc());
}

LogicalResult BodyImporter::addNodes(ArrayRef<const proto::NodeDef *> defs) {
  nodes.resize(defs.size());
  auto add = [&](int position) -> Error {
    Node &node = nodes[position];
    node.def = defs[position];
    node.isLegacy = state.isLegacy;
    node.usesOutputShapes = state.usesOutputShapes;
    if (node.def->name().empty())
      return error("node #{0} has no name", position);
    if (!nodesByName.try_emplace(node.def->name(), position).second ||
        argumentsByName.contains(node.def->name()))
      return error("duplicate name");
    if (auto callee = state.library.find(node.def->op()); callee != state.library.end()) {
      node.signature = &callee->second;
      node.callsLibrary = true;
    } else if (Expected<const Signature &> signature = findSignature(node.def->op())) {
      node.signature = &*signature;
    } else {
      return signature.takeError();
    }
    node.origin = origin ? origin->nodes.lookup(node.def->name()) : nullptr;
    if (Error failure = node.applySignature(state.converter))
      return failure;
    for (const proto::OpDef::Attr &attr : node.signature->def.attr())
      if (attr.has_default_value() && !node.callsLibrary &&
          !findAttr(node.def->attr(), attr.name()))
        state.unstatedAttrs[node.def->op()].insert(attr.name());
    node.values.resize(node.outputTypes.size());
    state.numValues += node.values.size() + node.inputDtypes.size();
    return state.numValues > kMaxValues
               ? error("the graph has over {0} inputs and outputs", kMaxValues)
               : Error::success();
  };
  for (int position = 0; position < std::ssize(defs); ++position)
    if (failed(check(add(position), position)))
      return failure();
  return success();
}

Value BodyImporter::addArgument(Type type, StringRef name) {
  if (isLibrary)
    argumentsByName[name] = static_cast<int>(function.front().getNumArguments());
  return function.front().addArgument(type, builder.getUnknownLoc());
}

void BodyImporter::feed(Tensor tensor, Value argument) {
  Node &node = nodes[tensor.node];
  node.values[tensor.index] = argument;
  node.isSkipped = !llvm::is_contained(node.values, nullptr);
}

Error BodyImporter::ignoreOutputShapes() {
  for (Node &node : nodes) {
    node.usesOutputShapes = false;
    if (Error failure = node.applySignature(state.converter))
      return failure;
  }
  return Error::success();
}

Expected<int> BodyImporter::findNode(StringRef name) const {
  auto found = nodesByName.find(name);
  if (found == nodesByName.end())
    return error("there is no node '{0}'", name);
  return found->second;
}

// A graph says `node` or `node:1`. A function says `argument`, `node:output` or `node:output:1`.
Expected<SmallVector<BodyImporter::Tensor, 1>> BodyImporter::findTensors(StringRef name) const {
  auto [head, rest] = name.split(':');
  if (auto argument = argumentsByName.find(head);
      argument != argumentsByName.end() && (rest.empty() || rest == "0"))
    return SmallVector<Tensor, 1>{{-1, argument->second}};
  Expected<int> position = findNode(head);
  if (!position)
    return position.takeError();
  const Node &node = nodes[*position];

  int begin = 0;
  int size = static_cast<int>(node.outputTypes.size());
  if (isLibrary) {
    StringRef output;
    std::tie(output, rest) = rest.split(':');
    const Args &args = node.signature->def.output_arg();
    auto arg = llvm::find_if(args, [&](const auto &other) { return other.name() == output; }) -
               args.begin();
    begin = std::reduce(node.outputSizes.begin(), node.outputSizes.begin() + arg);
    size = arg < args.size() ? node.outputSizes[arg] : 0;
    if (rest.empty() && arg < args.size())
      return llvm::map_to_vector<1>(llvm::seq(begin, begin + size),
                                    [&](int index) { return Tensor{*position, index}; });
  }
  int index = 0;
  if ((!rest.empty() && rest.getAsInteger(10, index)) || index < 0 || index >= size)
    return error("'{0}' is not an output of node '{1}'", name, head);
  return SmallVector<Tensor, 1>{{*position, begin + index}};
}

Expected<BodyImporter::Tensor> BodyImporter::findTensor(StringRef name) const {
  auto tensors = findTensors(name);
  if (!tensors)
    return tensors.takeError();
  if (tensors->size() != 1)
    return error("'{0}' is a list, not one tensor", name);
  return tensors->front();
}

Value BodyImporter::getValue(Tensor tensor) {
  return tensor.node < 0 ? function.front().getArgument(tensor.index)
                         : nodes[tensor.node].values[tensor.index];
}

Type BodyImporter::getType(Tensor tensor) {
  Value value = getValue(tensor);
  return value ? value.getType() : nodes[tensor.node].outputTypes[tensor.index];
}

Error BodyImporter::resolveInput(StringRef input, Node &node) {
  // An argument is there from the start, so a control edge from it orders nothing.
  if (input.consume_front("^"))
    return argumentsByName.contains(input) ? Error::success()
                                           : findNode(input).moveInto(node.controls.emplace_back());
  auto tensors = findTensors(input);
  if (tensors)
    node.inputs.append(*tensors);
  return tensors.takeError();
}

Error BodyImporter::resolveInputs(Node &node) {
  for (StringRef input : node.def->input()) {
    if (Error failure = resolveInput(input, node))
      return error("dangling input '{0}': {1}", input, toString(std::move(failure)));
    if (node.inputs.size() > node.inputDtypes.size())
      break;
  }
  if (node.inputs.size() != node.inputDtypes.size())
    return error("its op, {0}, takes {1} inputs, but it has {2}", node.def->op(),
                 node.inputDtypes.size(),
                 node.inputs.size() < node.inputDtypes.size() ? "fewer" : "more");
  for (auto [index, input, dtype] : llvm::enumerate(node.inputs, node.inputDtypes))
    if (tf_type::getPlainElementType(getType(input)) != tf_type::getPlainElementType(dtype))
      return error("input #{0} is {1}, but its op takes {2} there", index, getType(input), dtype);
  return Error::success();
}

// Depth first and without recursion. A NextIteration counts as having no inputs.
LogicalResult BodyImporter::sortFrom(int root, SmallVectorImpl<int> &order) {
  SmallVector<std::pair<int, size_t>> stack;
  auto push = [&](int position) {
    Node &node = nodes[position];
    if (node.isSkipped || node.state == Node::Sorted)
      return success();
    if (node.state == Node::OnStack)
      return check(error("is on a cycle without a NextIteration"), position);
    node.state = Node::OnStack;
    stack.emplace_back(position, 0);
    return check(resolveInputs(node), position);
  };
  if (failed(push(root)))
    return failure();
  while (!stack.empty()) {
    auto [position, next] = stack.back();
    Node &node = nodes[position];
    bool isBackEdge = node.getPlainOp() == "NextIteration";
    if (isBackEdge || next == node.inputs.size() + node.controls.size()) {
      (isBackEdge ? backEdges : order).push_back(position);
      node.state = Node::Sorted;
      stack.pop_back();
      continue;
    }
    ++stack.back().second;
    if (next < node.inputs.size() && getValue(node.inputs[next]))
      continue;
    if (failed(push(next < node.inputs.size() ? node.inputs[next].node
                                              : node.controls[next - node.inputs.size()])))
      return failure();
  }
  return success();
}

SmallVector<Value> BodyImporter::getControls(ArrayRef<int> positions) {
  SmallVector<Value> controls;
  for (int position : positions)
    if (Value control = nodes[position].control)
      controls.push_back(control);
  return controls;
}

Error BodyImporter::create(Node &node) {
  Expected<NamedAttrList> attrs = node.importAttrs(state.converter, builder);
  if (!attrs)
    return attrs.takeError();
  Location loc = locate(node);
  Type control = builder.getType<ControlType>();
  StringRef op = node.getPlainOp();
  auto inputs = llvm::map_to_vector(node.inputs, [&](Tensor input) { return getValue(input); });
  SmallVector<Value> controls = getControls(node.controls);
  SmallVector<Type> types(node.outputTypes.begin(), node.outputTypes.end());
  auto make = [&](const Twine &name) {
    return builder.create(loc, builder.getStringAttr(name), inputs, types, *attrs);
  };

  Operation *created = nullptr;
  if (op == "NextIteration" && !node.source) {
    inputs.clear();
    types.append({builder.getType<TokenType>(), control});
    created = node.source = make(NextIterationSourceOp::getOperationName());
  } else if (op == "NextIteration") {
    inputs.insert(inputs.begin(), cast<NextIterationSourceOp>(node.source).getToken());
    inputs.append(controls);
    types.clear();
    make(NextIterationSinkOp::getOperationName());
    return Error::success();
  } else if (llvm::is_contained(
                 {"ControlTrigger", "Enter", "Exit", "LoopCond", "Merge", "Switch", "_SwitchN"},
                 op)) {
    inputs.append(controls);
    types.push_back(control);
    created = make("tf_executor." + op);
  } else {
    created = wrapInIsland(make("tf." + op), controls);
  }
  for (auto [value, result] : llvm::zip(node.values, created->getResults()))
    value = value ? value : result;
  node.control = created->getResults().back();
  return Error::success();
}

LogicalResult BodyImporter::build(ArrayRef<Tensor> outputs, ArrayRef<int> controlOutputs,
                                  bool prune) {
  SmallVector<int> roots;
  auto addRoots = [&](ArrayRef<Tensor> tensors, ArrayRef<int> controls) {
    for (Tensor tensor : tensors)
      if (!getValue(tensor))
        roots.push_back(tensor.node);
    roots.append(controls.begin(), controls.end());
  };
  if (prune)
    addRoots(outputs, controlOutputs);
  else
    llvm::append_range(roots, llvm::seq<int>(std::ssize(nodes)));
  SmallVector<int> order;
  for (size_t next = 0, closed = 0; next < roots.size(); ++next) {
    if (failed(sortFrom(roots[next], order)))
      return failure();
    for (; closed < backEdges.size(); ++closed)
      addRoots(nodes[backEdges[closed]].inputs, nodes[backEdges[closed]].controls);
  }

  Location loc = function.getLoc();
  auto types = llvm::map_to_vector(outputs, [&](Tensor output) { return getType(output); });
  auto graph = GraphOp::create(builder, loc, types);
  builder.createBlock(&graph.getBody());
  // The first visit of a NextIteration makes its source, and the second its sink.
  for (int position : llvm::concat<int>(backEdges, order, backEdges))
    if (failed(check(create(nodes[position]), position)))
      return failure();
  auto fetches = llvm::map_to_vector(outputs, [&](Tensor output) { return getValue(output); });
  fetches.append(getControls(controlOutputs));
  FetchOp::create(builder, loc, fetches);

  builder.setInsertionPointAfter(graph);
  SmallVector<Value> results(graph.getResults());
  func::FuncOp before = origin ? origin->op : nullptr;
  if (before && before.getNumResults() == results.size())
    for (auto [result, type] : llvm::zip(results, before.getResultTypes()))
      if (result.getType() != type && tf_type::areCompatible(result.getType(), type))
        result = TF::CastOp::create(builder, loc, type, result, BoolAttr());
  func::ReturnOp::create(builder, loc, results);
  function.setFunctionType(
      builder.getFunctionType(function.front().getArgumentTypes(), ValueRange(results).getTypes()));
  return success();
}

} // namespace mlir::tfx::graph
