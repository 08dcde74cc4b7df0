#include "Variables.h"

namespace mlir::tfx::saved_model {
namespace {

/// Builds what one use sees: the variable's present content if that still has the size of the
/// tensor that was taken, since the Assign then wrote in place, and otherwise that tensor.
class SeenValue {
public:
  SeenValue(Subgraph &subgraph, StringRef name, proto::DataType dtype)
      : subgraph(subgraph), name(name), dtype(dtype) {}

  /// A slice of both picks one without control flow, which would keep the graph in TF1's form.
  Output build(Output alias, Output taken, ArrayRef<Node *> gate) {
    Output present = add("StopGradient", dtype, {alias});
    present.node->controls.assign(gate.begin(), gate.end());
    Output zero = addConstant(0, /*isVector=*/false, present.node);
    Output anySize = addConstant(-1, /*isVector=*/true, present.node);
    Output flatPresent = add("Reshape", dtype, {present, anySize});
    Output flatTaken = add("Reshape", dtype, {taken, anySize});
    Output presentSize = add("Shape", dtype, {flatPresent});
    Output takenSize = add("Shape", dtype, {flatTaken});
    Output isInPlace = add("Equal", proto::DT_INT32, {presentSize, takenSize});
    Output start = add("SelectV2", proto::DT_INT32, {isInPlace, zero, presentSize});
    Output both = add("ConcatV2", dtype, {flatPresent, flatTaken, zero});
    both.node->set("N").set_i(2);
    Output seen = add("Slice", dtype, {both, start, takenSize});
    seen.node->set("Index").set_type(proto::DT_INT32);
    return add("Reshape", dtype, {seen, add("Shape", dtype, {taken})});
  }

private:
  Output add(StringRef op, proto::DataType type, ArrayRef<Output> inputs) {
    Node *node = subgraph.add(name + "/seen/" + op, op, inputs);
    node->set("T").set_type(type);
    return {node};
  }

  /// The control edge puts the constant into the loop of `frame`.
  Output addConstant(int value, bool isVector, Node *frame) {
    Node *node = subgraph.add(name + "/seen/Const", "Const", {}, frame);
    node->set("dtype").set_type(proto::DT_INT32);
    proto::Tensor &tensor = *node->set("value").mutable_tensor();
    tensor.set_dtype(proto::DT_INT32);
    tensor.add_int_val(value);
    if (isVector)
      tensor.mutable_tensor_shape()->add_dim()->set_size(1);
    return {node};
  }

  Subgraph &subgraph;
  std::string name;
  proto::DataType dtype;
};

bool mayResize(const Node *writer) {
  const proto::AttrValue *validates = findAttr(writer->def->attr(), "validate_shape");
  return writer->getOp() == "Assign" && validates && !validates->b();
}

} // namespace

void keepReplacedTensors(Subgraph &subgraph, const VariableUses &uses) {
  if (llvm::none_of(uses.writers, mayResize))
    return;
  uses.variable->changesShape = true;

  // From the first node that is no reference on, a twin of each forwarder carries the value.
  DenseMap<Node *, Node *> twins;
  SmallVector<Node *> takenAtStart;
  for (Node *forwarder : uses.forwarders) {
    Output source = forwarder->inputs[0];
    Node *earlier = twins.lookup(source.node);
    if (!earlier && forwarder->getOp().starts_with("Ref"))
      continue;
    std::string name = forwarder->def->name();
    Node *twin = twins[forwarder] =
        subgraph.add(name + "/taken", forwarder->getOp(), forwarder->inputs, forwarder->controls);
    *twin->edit().mutable_attr() = forwarder->def->attr();
    eraseAttr(twin->edit(), "_output_shapes");
    twin->inputs[0].node = earlier;
    if (earlier)
      continue;
    // Unlike an Identity, this op does not count as passing the variable on.
    Node *read = subgraph.add(name + "/take", "StopGradient", source, addGate(subgraph, forwarder));
    read->set("T").set_type(uses.getDtype());
    twin->inputs[0] = {read};
    if (source.node == uses.variable && read->controls.empty())
      takenAtStart.push_back(read);
    forwarder->edit();
    forwarder->controls.push_back(read);
  }
  // TensorFlow runs the nodes that wait for nothing first.
  for (auto [user, operand] : uses.variable->uses) {
    if (operand != 0 ||
        !(llvm::is_contained(uses.writers, user) || user->getOp().starts_with("Ref")))
      continue;
    user->edit();
    user->controls.append(takenAtStart);
  }

  for (auto [user, operand] : uses.readers) {
    Output alias = user->inputs[operand];
    if (Node *twin = twins.lookup(alias.node)) {
      SeenValue seen(subgraph, alias.node->def->name(), uses.getDtype());
      user->edit();
      user->inputs[operand] = seen.build(alias, {twin, alias.index}, addGate(subgraph, user));
    }
  }
  subgraph.prune();
}

} // namespace mlir::tfx::saved_model
