// What the conditions of a TF1 graph are known to be before it runs.

#include "Plan.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::tfx::saved_model {

/// Only ops that round nothing are known, so that a double gives what the kernel would.
static std::optional<double> evaluate(const Node *node, const DenseMap<Node *, double> &known) {
  auto get = [&](size_t operand) -> std::optional<double> {
    auto found =
        operand < node->inputs.size() ? known.find(node->inputs[operand].node) : known.end();
    return found == known.end() ? std::nullopt : std::optional(found->second);
  };
  StringRef op = node->getOp();
  op.consume_front("Ref");
  std::optional<double> x = get(0);
  std::optional<double> y = get(1);
  if (!x || llvm::is_contained(
                {"Identity", "Switch", "Enter", "ReadVariableOp", "Squeeze", "StopGradient"}, op))
    return x;
  if (op == "LogicalNot")
    return *x == 0;
  if (op == "Cast" && getAttr(*node->def, "DstT").type() == proto::DT_BOOL)
    return *x != 0;
  if (op == "Cast")
    return *x == 0 || *x == 1 ? x : std::nullopt;
  if (!y)
    return std::nullopt;
  return llvm::StringSwitch<std::optional<double>>(op)
      .Case("LogicalAnd", *x != 0 && *y != 0)
      .Case("LogicalOr", *x != 0 || *y != 0)
      .Case("Equal", *x == *y)
      .Case("NotEqual", *x != *y)
      .Case("Less", *x < *y)
      .Case("LessEqual", *x <= *y)
      .Case("Greater", *x > *y)
      .Case("GreaterEqual", *x >= *y)
      .Default(std::nullopt);
}

DenseMap<Node *, double> findKnownScalars(const Subgraph &subgraph,
                                          const llvm::StringMap<double> &variables,
                                          graph::Converter &converter) {
  DenseMap<Node *, double> known;
  SmallVector<Node *> pending;
  auto learn = [&](Node *node, std::optional<double> value) {
    if (value && known.try_emplace(node, *value).second)
      pending.push_back(node);
  };
  for (Node *node : subgraph.nodes) {
    if (node->getOp() == "Const")
      learn(node, getScalar(getAttr(*node->def, "value").tensor(), converter));
    else if (isVariable(*node->def))
      if (auto found = variables.find(getStateKey(*node->def)); found != variables.end())
        learn(node, found->second);
  }
  while (!pending.empty())
    for (Use use : pending.pop_back_val()->uses)
      learn(use.user, evaluate(use.user, known));
  return known;
}

} // namespace mlir::tfx::saved_model
