#include "Export.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/Copies.h"
#include "tfx/Dialect/Queries.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Support/Nodes.h"

namespace mlir::tfx::graph {

using namespace tf_executor;
using Node = ExportedNode;

/// The name of the op in a GraphDef.
static std::string findOpName(Operation *op, ValueRange results) {
  StringRef name = op->getName().stripDialect();
  if (auto call = dyn_cast<TF::LegacyCallOp>(op))
    return call.getF().getLeafReference().str();
  if (isa<TF::IfOp, TF::CaseOp, TF::WhileOp>(op) && TF::isSet(op, "is_stateless"))
    return ("Stateless" + name).str();
  if (isa<TF::CastOp>(op) && isa<tf_type::ResourceType, tf_type::VariantType>(
                                 tf_type::getPlainElementType(results[0].getType())))
    return "Identity";
  name.consume_back(".Source");
  if (isa<SwitchOp, MergeOp, EnterOp, ExitOp, NextIterationSourceOp>(op) &&
      tf_type::isRef(results[0].getType()))
    return ("Ref" + name).str();
  return name.str();
}

static Node::Claim claimOf(Operation *op) {
  StringRef name = getQualifiedNodeName(op->getLoc());
  if (name.empty())
    return Node::Generated;
  return name.contains('@') ? Node::Inlined : Node::Location;
}

Node &BodyExporter::addBareNode(StringRef name, Node::Claim claim) {
  Node &node = nodes.emplace_back();
  node.def.set_name(name.str());
  node.claim = claim;
  node.controls.insert_range(order.always);
  return node;
}

Node *BodyExporter::addNode(StringRef op, StringRef name, Node::Claim claim, ValueRange inputs,
                            TypeRange outputTypes, Location loc) {
  Node &node = addBareNode(name, claim);
  node.def.set_op(op.str());
  node.signature = &llvm::cantFail(findSignature(op));
  for (Value input : inputs)
    node.inputs.push_back(getOutput(input));
  if (Error failure = node.applySignature(converter, inputs.getTypes(), outputTypes))
    return emitError(loc, "cannot be exported: ") << toString(std::move(failure)), nullptr;
  return &node;
}

Node *BodyExporter::addJoin(StringRef name, Node::Claim claim, ValueRange values, Location loc) {
  StringRef op = values.size() > 1 ? "IdentityN" : "Identity";
  // Outside a function, nothing comes after the results that a read would have to precede.
  SmallVector<Node *> &effects =
      order.reads.empty() || (isForInference && claim == Node::Interface && !values.empty())
          ? order.writes
          : order.reads;
  if (!values.empty())
    gather(effects);
  Node *node = addNode(values.empty() ? "NoOp" : op, name, claim, values, values.getTypes(), loc);
  if (node)
    node->controls.insert_range(effects);
  return node;
}

void BodyExporter::gather(SmallVector<Node *> &sources) {
  constexpr size_t kMaxRepeatedEdges = 4;
  if (sources.size() <= kMaxRepeatedEdges)
    return;
  Node &join = addBareNode("join", Node::Generated);
  join.def.set_op("NoOp");
  join.signature = &llvm::cantFail(findSignature("NoOp"));
  join.controls.insert_range(sources);
  sources = {&join};
}

Error BodyExporter::describe(Node &node, Operation *op, ValueRange inputs, ValueRange results) {
  if (!isa_and_nonnull<TF::TFDialect, TFExecutorDialect>(op->getDialect()) ||
      op->getNumRegions() != 0)
    return error("a GraphDef has no node for it");
  if (isa<TF::CastOp>(op) &&
      failed(verifyCompatibleShape(inputs[0].getType(), results[0].getType())))
    return error("it changes the shape of its operand");
  node.def.set_op(findOpName(op, results));
  if (isa<TF::LegacyCallOp>(op)) {
    auto callee = library.find(node.def.op());
    if (callee == library.end())
      return error("its function is not part of the library");
    node.signature = &callee->second;
  } else if (Expected<const Signature &> signature = findSignature(node.def.op())) {
    node.signature = &*signature;
  } else {
    return signature.takeError();
  }

  NamedAttrList attrs(op->getRawDictionaryAttrs());
  op->getName().populateInherentAttrs(op, attrs);
  if (!op->isRegistered())
    if (auto properties = dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()))
      attrs.append(properties.getValue());
  if (auto device = dyn_cast_or_null<StringAttr>(attrs.erase("device")))
    node.def.set_device(device.str());
  if (Error failure = mergeExtra(attrs.erase(kNodeExtra), node.def))
    return failure;
  for (StringRef name :
       {"operandSegmentSizes", "resultSegmentSizes", "shape_invariant", "is_stateless", "Truncate"})
    if (!node.signature->findAttr(name))
      attrs.erase(name);
  if (isa<TF::LegacyCallOp>(op)) {
    // The node is the function, so the function's attributes are the node's.
    attrs.erase("f");
    for (NamedAttribute attr : llvm::to_vector(attrs))
      if (StringRef name = attr.getName(); name.consume_front("f."))
        attrs.set(name, attrs.erase(attr.getName()));
  }
  SmallVector<NamedAttribute> sorted(attrs.getAttrs());
  llvm::sort(sorted);
  if (Error failure = converter.exportAttrs(sorted, "", *node.def.mutable_attr(), node.signature))
    return failure;
  return node.applySignature(converter, inputs.getTypes(), results.getTypes());
}

Node *BodyExporter::exportOp(Operation *op, ValueRange inputs, ValueRange results) {
  StringRef name = getNodeName(op->getLoc());
  Node &node = addBareNode(name.empty() ? op->getName().stripDialect() : name, claimOf(op));
  node.origin = op;
  if (Error failure = describe(node, op, inputs, results))
    return emitError(op->getLoc(), "'")
               << op->getName() << "' cannot be exported: " << toString(std::move(failure)),
           nullptr;
  for (Value input : inputs)
    node.inputs.push_back(getOutput(input));
  for (auto [index, result] : llvm::enumerate(results))
    outputs[result] = {&node, static_cast<unsigned>(index)};
  return &node;
}

void BodyExporter::sequence(Node &node, Operation *op) {
  bool reads = false;
  bool writes = false;
  if (auto known = dyn_cast<MemoryEffectOpInterface>(op)) {
    reads = known.hasEffect<MemoryEffects::Read>();
    writes = known.hasEffect<MemoryEffects::Write>();
  } else if (auto call = dyn_cast<CallOpInterface>(op); call && isForInference) {
    auto callee = library.find(cast<SymbolRefAttr>(call.getCallableForCallee()).getLeafReference());
    writes = callee == library.end() || callee->second.def.is_stateful();
  } else {
    writes =
        node.signature->def.is_stateful() || llvm::any_of(op->getOperandTypes(), [](Type type) {
          return tf_type::isRef(type) || tf_type::isHandle(type);
        });
    forEachSymbolRef(op, [&](SymbolRefAttr) { writes = true; });
  }
  if (!reads && !writes)
    return;
  if (!writes) {
    gather(order.writes);
    gather(order.after);
  }
  node.controls.insert_range(writes ? getPendingEffects() : order.writes);
  node.controls.insert_range(order.after);
  if (writes)
    order = {{&node}, {}, {}, order.always};
  else
    order.reads.push_back(&node);
}

LogicalResult BodyExporter::exportBlock(Block &block) {
  for (Operation &op : block.without_terminator()) {
    if (isa<GraphOp>(op)) {
      if (failed(exportGraph(&op)))
        return failure();
    } else if (isForInference && op.getNumResults() == 1 && TF::getCopiedValue(op.getResult(0)) &&
               TF::getPlacement(&op).empty()) {
      Node::Output source = getOutput(op.getOperand(0));
      outputs[op.getResult(0)] = source;
    } else if (Node *node = exportOp(&op, op.getOperands(), op.getResults())) {
      sequence(*node, &op);
    } else {
      return failure();
    }
  }
  return success();
}

SmallVector<Node *> BodyExporter::getControls(ValueRange operands) const {
  SmallVector<Node *> controls;
  for (Value operand : llvm::make_filter_range(operands, isControl))
    controls.push_back(getOutput(operand).node);
  return controls;
}

LogicalResult BodyExporter::exportIsland(Operation *op, bool hasFrames) {
  auto island = cast<IslandOp>(op);
  Order outside = std::exchange(order, {{}, {}, {}, order.always});
  order.always.append(getControls(island.getControlInputs()));
  Node *node = nullptr;
  if (Operation *wrapped = island.getWrappedOp(); wrapped && !isa<GraphOp>(wrapped)) {
    node = exportOp(wrapped, wrapped->getOperands(), wrapped->getResults());
  } else {
    StringRef name = getNodeName(island.getLoc());
    gather(order.always);
    // Each op must be in the island's frame, and be dead whenever the island is.
    SetVector<Value> captured;
    getUsedValuesDefinedAbove(island.getBody(), island.getBody(), captured);
    if (hasFrames && !captured.empty())
      order.always = {
          addJoin("island_inputs", Node::Generated, captured.getArrayRef(), island.getLoc())};
    if (llvm::is_contained(order.always, nullptr) || failed(exportBlock(island.getBody().front())))
      return failure();
    // The last node has the island's name, so to run that is to run all of the island.
    node = addJoin(name.empty() ? "island" : name, claimOf(island), island.getYield().getFetches(),
                   island.getLoc());
    if (node)
      node->origin = island;
  }
  order = outside;
  for (OpResult result : island.getResults())
    outputs[result] = {node, result.getResultNumber()};
  return success(node);
}

/// Whether the member of a graph waits for no other member.
static bool isRoot(Operation *member) {
  auto isOfGraph = [&](Value operand) { return operand.getParentBlock() == member->getBlock(); };
  auto waits = [&](Operation *op) { return llvm::any_of(op->getOperands(), isOfGraph); };
  return !isa<NextIterationSourceOp>(member) && !TF::containsOp(member, waits);
}

LogicalResult BodyExporter::exportGraph(Operation *op) {
  auto graph = cast<GraphOp>(op);
  // Each further graph waits for these too. The last read stays, to show that there are such ops.
  gather(order.after);
  if (order.reads.empty()) {
    gather(order.writes);
  } else {
    Node *last = order.reads.pop_back_val();
    gather(order.reads);
    order.reads.push_back(last);
  }
  Order outside = order;
  order.always.append(llvm::to_vector(getPendingEffects()));
  order.always.append(order.after);
  gather(order.always);
  bool hasFrames = hasTF1ControlFlow(graph);
  SmallVector<Node *> before = order.always;
  for (Operation &member : graph.getBody().front().without_terminator()) {
    // No edge may lead into a loop's frame. The other members wait through the roots.
    order.always = !hasFrames || isRoot(&member) ? before : SmallVector<Node *>();
    Node *node = nullptr;
    if (isa<IslandOp>(member)) {
      if (failed(exportIsland(&member, hasFrames)))
        return failure();
      continue;
    }
    if (auto sink = dyn_cast<NextIterationSinkOp>(member)) {
      node = getOutput(sink.getToken()).node;
      node->inputs = {getOutput(sink.getInput())};
    } else if (auto source = dyn_cast<NextIterationSourceOp>(member)) {
      // The sink replaces this stand-in for the input.
      node = exportOp(source, source.getOutput(), source.getOutput());
      outputs[source.getToken()] = outputs[source.getControl()] = {node, 0};
    } else {
      node =
          exportOp(&member, getDataOperands(&member), ValueRange(member.getResults()).drop_back());
      outputs[member.getResults().back()] = {node, 0};
    }
    if (!node)
      return failure();
    node->controls.insert_range(getControls(member.getOperands()));
  }

  order = outside;
  if (SmallVector<Node *> fetched = getControls(graph.getFetch().getFetches()); !fetched.empty()) {
    order.writes = std::move(fetched);
    order.reads.clear();
  }
  for (auto [result, fetched] : llvm::zip(graph.getResults(), graph.getFetch().getFetches())) {
    Node::Output output = outputs[result] = getOutput(fetched);
    if (output.node->signature)
      order.after.push_back(output.node);
  }
  return success();
}

void BodyExporter::finish() {
  // Of the ops that share a location, the last one finishes their work, so it gets the name.
  llvm::StringSet<> taken;
  SmallVector<Node *> renamed;
  for (Node::Claim claim : {Node::Interface, Node::Location, Node::Inlined, Node::Generated}) {
    bool isLocated = claim == Node::Location || claim == Node::Inlined;
    for (size_t step = 0; step < nodes.size(); ++step) {
      Node &node = nodes[isLocated ? nodes.size() - 1 - step : step];
      if (node.claim != claim)
        continue;
      bool isInternal =
          isLibrary || (claim != Node::Generated && StringRef(node.def.op()).starts_with("_"));
      node.def.set_name(makeNodeName(node.def.name(), isInternal));
      if (claim == Node::Generated || !taken.insert(node.def.name()).second)
        renamed.push_back(&node);
    }
  }
  // `Softmax` or `Softmax_1` may be what the model called another node. TensorFlow makes no name
  // like `Softmax.1`.
  llvm::StringMap<unsigned> counts;
  for (Node *node : renamed) {
    std::string stem = node->def.name() + (node->claim == Node::Interface ? "_" : ".");
    do
      node->def.set_name(stem + std::to_string(++counts[stem]));
    while (!taken.insert(node->def.name()).second);
  }

  for (Node &node : nodes) {
    for (Node::Output input : node.inputs)
      node.def.add_input(spell(input));
    if (isForInference && node.def.op() != "Merge") {
      SmallPtrSet<Node *, 4> sources;
      for (Node::Output input : node.inputs)
        sources.insert(input.node);
      node.controls.remove_if([&](Node *control) { return sources.contains(control); });
    }
    for (Node *control : node.controls)
      node.def.add_input("^" + control->def.name());
  }
}

void BodyExporter::moveNodes(NodeDefs &defs, Origins::Function *origin) {
  for (Node &node : nodes) {
    if (origin && node.origin)
      origin->nodes[node.def.name()] = node.origin;
    if (node.signature)
      defs.Add(std::move(node.def));
  }
}

std::string BodyExporter::spell(Node::Output output) const {
  const Node &node = *output.node;
  if (!node.signature || (!isLibrary && output.index == 0))
    return node.def.name();
  std::string name = node.def.name() + ":";
  for (int arg = 0; isLibrary; output.index -= node.outputSizes[arg++])
    if (std::cmp_less(output.index, node.outputSizes[arg]))
      return name + node.signature->def.output_arg(arg).name() + ":" + std::to_string(output.index);
  return name + std::to_string(output.index);
}

} // namespace mlir::tfx::graph
