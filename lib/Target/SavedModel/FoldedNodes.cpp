#include "FoldedNodes.h"

#include "Target/GraphDef/Import.h"
#include "mlir/IR/Verifier.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFShapes.h"

namespace mlir::tfx::saved_model {

static ElementsAttr readSmallConstant(const proto::Tensor &tensor, graph::Converter &converter) {
  uint64_t elements = 1;
  for (const auto &dim : tensor.tensor_shape().dim())
    elements = llvm::SaturatingMultiply<uint64_t>(elements, dim.size());
  if (elements > kMaxFoldedElements || tensor.dtype() == proto::DT_STRING)
    return nullptr;
  return llvm::expectedToOptional(converter.importTensor(tensor)).value_or(nullptr);
}

/// Each output is the first input: these nodes have no folder, or take a handle or a reference.
static bool passesValueOn(const Node &node) {
  return llvm::is_contained(
      {"Enter", "RefEnter", "Switch", "RefSwitch", "Identity", "RefIdentity", "ReadVariableOp"},
      node.getOp());
}

FoldedNodes::FoldedNodes(const Subgraph &subgraph, const llvm::StringMap<ElementsAttr> &variables,
                         graph::Converter &converter) {
  SmallVector<Node *> pending;
  auto learn = [&](Node *node, const Values &outputs) {
    if (llvm::any_of(outputs, [](ElementsAttr value) { return static_cast<bool>(value); })) {
      values[node] = outputs;
      pending.push_back(node);
    }
  };
  for (Node *node : subgraph.nodes) {
    if (node->getOp() == "Const")
      learn(node, {readSmallConstant(getAttr(*node->def, "value").tensor(), converter)});
    else if (isVariable(*node->def))
      learn(node, {variables.lookup(getStateKey(*node->def))});
  }
  DenseMap<Node *, size_t> knownInputs;
  while (!pending.empty()) {
    for (auto [user, operand] : pending.pop_back_val()->uses) {
      ElementsAttr value = operand == Use::kControl ? nullptr : lookup(user->inputs[operand]);
      if (!value || user == &subgraph.sink || values.contains(user))
        continue;
      // A Switch has two outputs.
      if (passesValueOn(*user))
        learn(user, operand == 0 ? Values{value, value} : Values());
      else if (++knownInputs[user] == user->inputs.size())
        learn(user, fold(*user, converter));
    }
  }
}

ElementsAttr FoldedNodes::lookup(Output output) const {
  auto found = values.find(output.node);
  return found != values.end() && static_cast<size_t>(output.index) < found->second.size()
             ? found->second[output.index]
             : nullptr;
}

// It makes the node's op alone. Any error shows again when the node is imported for good.
FoldedNodes::Values FoldedNodes::fold(const Node &node, graph::Converter &converter) const {
  MLIRContext *context = lookup(node.inputs[0]).getContext();
  context->getOrLoadDialect<TF::TFDialect>();
  auto name = RegisteredOperationName::lookup(("tf." + node.getOp()).str(), context);
  graph::ImportedNode imported;
  imported.def = node.def;
  imported.signature = graph::lookupSignature(node.getOp());
  imported.usesOutputShapes = false;
  if (!name || !imported.signature || isStateful(*node.def) ||
      llvm::errorToBool(imported.applySignature(converter)) ||
      imported.inputDtypes.size() != node.inputs.size())
    return {};

  Block block;
  OpBuilder builder(context);
  builder.setInsertionPointToEnd(&block);
  Location loc = builder.getUnknownLoc();
  SmallVector<TF::ValueKnowledge, 4> operands;
  for (auto [input, dtype] : llvm::zip_equal(node.inputs, imported.inputDtypes)) {
    ElementsAttr value = lookup(input);
    if (value.getElementType() != dtype)
      return {};
    block.addArgument(value.getType(), loc);
    operands.push_back(TF::ValueKnowledge::of(value));
  }
  auto attrs = llvm::expectedToOptional(imported.importAttrs(converter, builder));
  if (!attrs)
    return {};
  Operation *op = builder.create(loc, name->getIdentifier(), block.getArguments(),
                                 imported.outputTypes, *attrs);
  ScopedDiagnosticHandler quiet(context, [](Diagnostic &) { return success(); });
  if (failed(verify(op)))
    return {};
  TF::ShapeQuery query(op, operands);
  query.fold(kMaxFoldedElements * sizeof(int64_t));
  return llvm::map_to_vector<2>(
      query.results, [](const TF::ValueKnowledge &result) { return result.getConstant(); });
}

} // namespace mlir::tfx::saved_model
