// What the conditions of a TF1 graph are known to be before it runs.

#include "Plan.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

namespace mlir::tfx::saved_model {

/// `number` if a tensor of this type holds it as it is.
static std::optional<double> ifHeldBy(proto::DataType dtype, std::optional<double> number) {
  // Up to here, sums and products of whole doubles are exact.
  double limit = 1;
  if (dtype == proto::DT_INT64 || dtype == proto::DT_DOUBLE)
    limit = 0x1p52;
  else if (dtype == proto::DT_INT32)
    limit = std::numeric_limits<int32_t>::max();
  else if (dtype == proto::DT_FLOAT)
    limit = 0x1p24;
  bool isHeld = number && *number == std::trunc(*number) && *number <= limit &&
                *number >= (limit > 1 ? -limit : 0);
  return isHeld ? number : std::nullopt;
}

static std::optional<double> computeOnWholeNumbers(StringRef op, double x, double y) {
  if (x != std::trunc(x) || y != std::trunc(y) || (op == "FloorMod" && (x < 0 || y <= 0)))
    return std::nullopt;
  return llvm::StringSwitch<std::optional<double>>(op)
      .Cases({"Add", "AddV2"}, x + y)
      .Case("Sub", x - y)
      .Case("Mul", x * y)
      .Case("FloorMod", std::fmod(x, y))
      .Default(std::nullopt);
}

/// Only what rounds nothing is known, so that a double gives what the kernel would.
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
    return ifHeldBy(getAttr(*node->def, "DstT").type(), x);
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
      .Default(ifHeldBy(getAttr(*node->def, "T").type(), computeOnWholeNumbers(op, *x, *y)));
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
