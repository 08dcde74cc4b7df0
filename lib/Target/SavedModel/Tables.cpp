// Giving each table of a TF2 model a node of the graph itself, and a name.

#include "Plan.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx::saved_model {
namespace {

/// A model that was loaded and saved again has, for each table, a call of a function that makes it.
/// Each load adds two calls around that.
class TableHoisting {
public:
  TableHoisting(const proto::NodeDef &call, const FunctionsByName &library)
      : name(call.name()), library(library) {
    Scope graph;
    for (const std::string &input : call.input())
      graph.tensors[input] = input;
    if (copy(call, graph, 0).empty() || nodes.empty() || !isTable(nodes.back()))
      nodes.clear();
  }

  /// The constants that the table takes, and then the table. Empty if the call does anything else.
  SmallVector<proto::NodeDef, 0> nodes;

private:
  struct Scope {
    NodesByName nodes;
    /// The graph's tensor for each argument.
    llvm::StringMap<std::string> tensors;
  };

  /// These two give the name of a tensor of the graph, or nothing.
  std::string resolve(StringRef tensor, const Scope &scope, unsigned depth) {
    if (auto known = scope.tensors.find(tensor); known != scope.tensors.end())
      return known->second;
    const proto::NodeDef *node = scope.nodes.lookup(tensor.split(':').first);
    return node ? copy(*node, scope, depth + 1) : "";
  }

  std::string copy(const proto::NodeDef &node, const Scope &scope, unsigned depth) {
    constexpr unsigned kMaxSteps = 256;
    const proto::FunctionDef *callee = findCallee(node, library);
    if (std::max(depth, ++steps) > kMaxSteps || (callee && !onlyMakesTable(*callee)))
      return "";
    SmallVector<std::string> inputs;
    for (StringRef input : node.input())
      if (!input.starts_with("^") && inputs.emplace_back(resolve(input, scope, depth)).empty())
        return "";
    if (node.op() == "Identity")
      return inputs.empty() ? "" : inputs[0];
    if (callee) {
      Scope inner;
      for (const proto::NodeDef &member : callee->node_def())
        inner.nodes[member.name()] = &member;
      for (auto [arg, input] : llvm::zip(callee->signature().input_arg(), inputs))
        inner.tensors[arg.name()] = input;
      return resolve(callee->ret(0).value(), inner, depth);
    }
    proto::NodeDef &added = nodes.emplace_back(node);
    added.set_name(isTable(node) ? name : name + "/constant_" + std::to_string(nodes.size()));
    added.mutable_input()->Assign(inputs.begin(), inputs.end());
    return added.name();
  }

  bool onlyMakesTable(const proto::FunctionDef &function) const {
    auto isStep = [](const proto::NodeDef &node) {
      return !llvm::is_contained({"Const", "Identity", "NoOp"}, StringRef(node.op()));
    };
    auto steps = llvm::make_filter_range(function.node_def(), isStep);
    return function.ret_size() == 1 && function.signature().output_arg_size() == 1 &&
           function.signature().output_arg(0).type() == proto::DT_RESOURCE &&
           llvm::hasSingleElement(steps) &&
           (isTable(*steps.begin()) || findCallee(*steps.begin(), library));
  }

  std::string name;
  const FunctionsByName &library;
  unsigned steps = 0;
};

} // namespace

void declareTablesInGraph(graph::NodeDefs &nodes, const FunctionsByName &library) {
  for (int position : llvm::seq(nodes.size())) {
    if (!findCallee(nodes[position], library))
      continue;
    TableHoisting hoisted(nodes[position], library);
    if (!hoisted.nodes.empty())
      nodes[position] = hoisted.nodes.pop_back_val();
    for (proto::NodeDef &constant : hoisted.nodes)
      *nodes.Add() = std::move(constant);
  }
  // TF2 makes an anonymous table once, at load, but a graph would make an empty one in each run.
  for (proto::NodeDef &node : nodes)
    if (StringRef op = node.op(); isTable(node) && op.consume_front("Anonymous"))
      node.set_op((op + "V2").str());
}

} // namespace mlir::tfx::saved_model
