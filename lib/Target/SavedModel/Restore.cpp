#include "Restore.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx::saved_model {
namespace {

/// Real restore ops nest three calls, and call each function once.
constexpr unsigned kMaxCallDepth = 32;
constexpr size_t kMaxVisitsPerNode = 64;

/// Where a tensor of the restore op comes from.
struct Source {
  /// Null if the tensor does not exist.
  const proto::NodeDef *node = nullptr;
  int index = 0;
  bool isInFunction = false;
  std::optional<SavedTensor> saved;
};

/// The graph, or one call of a function.
struct Frame {
  const NodesByName &nodes;
  unsigned depth;
  /// Starts with the arguments.
  llvm::StringMap<Source> known;
};

auto getDataInputs(const proto::NodeDef &node) {
  return llvm::make_filter_range(node.input(),
                                 [](StringRef input) { return !input.starts_with("^"); });
}

/// A short list repeats its last string.
std::optional<StringRef> getString(const Source &source, int index) {
  if (!source.node || source.node->op() != "Const")
    return std::nullopt;
  const auto &strings = getAttr(*source.node, "value").tensor().string_val();
  return strings.empty() ? StringRef() : StringRef(strings[std::min(index, strings.size() - 1)]);
}

class Planner {
public:
  Planner(const FunctionsByName &library, const proto::NodeDef *prefix)
      : library(library), prefix(prefix) {
    for (const auto &function : library)
      budget += kMaxVisitsPerNode * (1 + function.second->node_def_size() +
                                     function.second->signature().input_arg_size());
  }

  Error visit(const proto::NodeDef &node, Frame &frame) {
    StringRef op = node.op();
    if (llvm::is_contained({"Identity", "NoOp", "RestoreV2"}, op))
      return Error::success();
    SmallVector<Source> inputs;
    for (StringRef input : getDataInputs(node))
      inputs.push_back(resolve(input, frame));

    if (const proto::FunctionDef *callee = findCallee(node, library))
      return call(*callee, inputs, frame.depth + 1);
    bool isAssign = (op == "Assign" || op == "AssignVariableOp") && inputs.size() == 2;
    bool isImport = op.starts_with("LookupTableImport") && inputs.size() == 3;
    if ((isAssign || isImport) && isState(inputs[0]) && isVariable(*inputs[0].node) == isAssign) {
      restore(node, *inputs[0].node, ArrayRef(inputs).drop_front());
      return Error::success();
    }

    std::string problem = llvm::formatv(
        "the restore op has the node '{0}', a {1}, which only TensorFlow can run", node.name(), op);
    auto namesFunction = [](const proto::AttrEntry &attr) {
      return attr.value().has_func() || attr.value().list().func_size() > 0;
    };
    // There is no telling what these write.
    if (isAssign || isImport || llvm::any_of(node.attr(), namesFunction))
      return error("{0}", problem);
    for (const Source &input : llvm::make_filter_range(inputs, isState))
      find(*input.node).problem = problem;
    return Error::success();
  }

  RestorePlan plan;

private:
  static bool isState(const Source &source) {
    return source.node && !source.saved && isStateful(*source.node) &&
           (!source.isInFunction || !getAttr(*source.node, "shared_name").s().empty());
  }

  RestoredState &find(const proto::NodeDef &state) {
    RestoredState &restored = plan[getStateKey(state)];
    restored.node = &state;
    return restored;
  }

  void restore(const proto::NodeDef &writer, const proto::NodeDef &state, ArrayRef<Source> values) {
    RestoredState &restored = find(state);
    SmallVector<SavedTensor, 1> tensors;
    for (const Source &value : values) {
      if (!value.saved) {
        restored.problem = llvm::formatv(
            "the restore op takes its value from the node '{0}', a {1}, which only TensorFlow can "
            "run",
            value.node ? value.node->name() : "", value.node ? value.node->op() : "missing node");
        return;
      }
      tensors.push_back(*value.saved);
    }
    if (restored.writer && restored.tensors != tensors)
      restored.problem = "the restore op gives it two values";
    restored.tensors = tensors;
    restored.writer = &writer;
  }

  Error call(const proto::FunctionDef &function, ArrayRef<Source> arguments, unsigned depth) {
    size_t cost = 1 + function.node_def_size() + function.signature().input_arg_size();
    if (depth > kMaxCallDepth || cost > budget)
      return error("the restore op calls '{0}' too often or too deeply",
                   function.signature().name());
    budget -= cost;
    NodesByName nodes;
    if (Error failure = indexNodes(function.node_def(), nodes))
      return failure;
    Frame frame{nodes, depth, {}};
    for (auto [arg, source] : llvm::zip(function.signature().input_arg(), arguments))
      frame.known[arg.name()] = source;
    for (const proto::NodeDef &node : function.node_def())
      if (Error failure = visit(node, frame))
        return failure;
    return Error::success();
  }

  /// Looks through Identity nodes. A cycle of them gives no node.
  static Source findProducer(StringRef tensor, Frame &frame) {
    SmallVector<StringRef> path;
    while (frame.known.try_emplace(tensor).second) {
      path.push_back(tensor);
      const proto::NodeDef *node = frame.nodes.lookup(tensor.split(':').first);
      if (!node || node->op() != "Identity" || node->input().empty()) {
        int index = 0;
        (void)tensor.rsplit(':').second.getAsInteger(10, index);
        frame.known[tensor] = {node, index, frame.depth > 0, std::nullopt};
        break;
      }
      tensor = node->input(0);
    }
    Source source = frame.known[tensor];
    for (StringRef step : path)
      frame.known[step] = source;
    return source;
  }

  /// `Saver(reshape=True)` gives each saved tensor the shape of its variable.
  Source resolve(StringRef tensor, Frame &frame) {
    Source source = findSaved(tensor, frame);
    if (source.saved || !source.node || source.node->op() != "Reshape" ||
        source.node->input_size() < 2)
      return source;
    const proto::NodeDef *shape = findProducer(source.node->input(1), frame).node;
    if (shape && shape->op() == "Const")
      source.saved = findSaved(source.node->input(0), frame).saved;
    if (source.saved)
      source.saved->shape = &getAttr(*shape, "value").tensor();
    return source;
  }

  Source findSaved(StringRef tensor, Frame &frame) {
    Source source = findProducer(tensor, frame);
    if (!source.node || source.saved || source.node->op() != "RestoreV2" ||
        source.node->input_size() < 3 || findProducer(source.node->input(0), frame).node != prefix)
      return source;
    const auto &dtypes = getAttr(*source.node, "dtypes").list();
    if (source.index < 0 || source.index >= dtypes.type_size())
      return source;
    auto key = getString(findProducer(source.node->input(1), frame), source.index);
    auto slice = getString(findProducer(source.node->input(2), frame), source.index);
    if (key && slice)
      source.saved = {key->str(), slice->str(), dtypes.type(source.index)};
    return source;
  }

  const FunctionsByName &library;
  /// The node that is fed the checkpoint's path.
  const proto::NodeDef *prefix;
  size_t budget = 0;
};

/// Without a restore op, as in a TF1 Hub module, TensorFlow looks up each variable by its name.
RestorePlan planByName(const proto::MetaGraphDef &meta, const NodesByName &graph) {
  RestorePlan plan;
  for (const proto::VariableDef &variable : getVariables(meta, "variables")) {
    const proto::NodeDef *node = graph.lookup(splitTensorName(variable.variable_name()).first);
    if (!node || !isVariable(*node))
      continue;
    SavedTensor tensor{node->name(), "", getAttr(*node, "dtype").type()};
    if (const auto &part = variable.save_slice_info_def(); !part.full_name().empty()) {
      tensor.key = part.full_name();
      for (int64_t size : part.full_shape())
        tensor.slice += std::to_string(size) + ' ';
      llvm::ListSeparator colon(":");
      for (auto [start, size] : llvm::zip(part.var_offset(), part.var_shape()))
        tensor.slice += llvm::formatv("{0}{1},{2}", StringRef(colon), start, size);
    }
    plan[getStateKey(*node)] = {node, {tensor}, nullptr, ""};
  }
  return plan;
}

} // namespace

void restoreByNodeName(RestorePlan &plan, const NodesByName &graph, const Checkpoint &checkpoint) {
  for (const auto &[name, node] : graph)
    if (isVariable(*node) && checkpoint.contains(name))
      plan[getStateKey(*node)] = {
          node, {{name.str(), "", getAttr(*node, "dtype").type()}}, nullptr, ""};
}

Expected<RestorePlan> planRestore(const proto::MetaGraphDef &meta, const NodesByName &graph,
                                  const FunctionsByName &library) {
  const proto::MetaGraphDef::Saver &saver = meta.saver_def();
  if (saver.restore_op_name().empty())
    return planByName(meta, graph);
  EntryPoint entry;
  entry.targets = {saver.restore_op_name()};
  Subgraph subgraph(graph);
  if (Error failure = subgraph.slice(entry, {}))
    return error("the restore op: {0}", toString(std::move(failure)));
  Planner planner(library, graph.lookup(splitTensorName(saver.filename_tensor_name()).first));
  Frame frame{graph, 0, {}};
  for (Node *node : subgraph.nodes)
    if (Error failure = planner.visit(*node->def, frame))
      return failure;
  return std::move(planner.plan);
}

} // namespace mlir::tfx::saved_model
