#include "GraphMerger.h"

#include "tfx/Dialect/Queries.h"
#include "tfx/Support/Nodes.h"

namespace mlir::tfx::saved_model {

static StringRef getNodeOf(StringRef input) { return splitTensorName(input.ltrim('^')).first; }

/// Empty unless the node is the handle of a variable that others may share.
static StringRef getVariableName(const proto::NodeDef &node) {
  StringRef name = getAttr(node, "shared_name").s();
  return node.op() == "VarHandleOp" && name != TF::kAnonymous ? name : "";
}

/// Equal for two nodes if one can stand for both. Empty for most.
static std::string findIdentity(const proto::NodeDef &node) {
  // The path of an asset is a scalar, and must stay apart from a constant of the same text.
  if (const proto::AttrValue &value = getAttr(node, "value"); node.op() == "Const")
    return node.input().empty() && value.tensor().tensor_shape().dim_size() > 0
               ? node.device() + '\0' + value.SerializeAsString()
               : "";
  const graph::Signature *signature = graph::lookupSignature(node.op());
  bool isNamedResource = signature && signature->def.output_arg_size() == 1 &&
                         (signature->def.output_arg(0).type() == proto::DT_RESOURCE ||
                          signature->def.output_arg(0).is_ref()) &&
                         !getAttr(node, "shared_name").s().empty();
  return isNamedResource ? node.op() + getStateKey(node) : "";
}

std::string GraphMerger::takeName(const Twine &wish) {
  std::string name = wish.str();
  // TensorFlow's Python loader takes names that differ only in case for one.
  for (unsigned suffix = 1; !names.insert(StringRef(name).lower()).second; ++suffix)
    name = (wish + "_" + Twine(suffix)).str();
  return name;
}

proto::NodeDef &GraphMerger::addNode(const Twine &name, StringRef op) {
  proto::NodeDef &node = *graph.add_node();
  node.set_name(takeName(name));
  node.set_op(op.str());
  return node;
}

void GraphMerger::add(const proto::GraphDef &part, StringRef prefix,
                      ArrayRef<std::string *> roots) {
  NodesByName nodes;
  llvm::cantFail(indexNodes(part.node(), nodes));
  llvm::StringMap<std::string> renamed;
  DenseSet<const proto::NodeDef *> added;
  SetVector<StringRef> needed;
  for (const std::string *root : roots)
    needed.insert(nodes.find(getNodeOf(*root))->first());
  // Only earlier parts are shared with, so that each part keeps the nodes that it has.
  llvm::StringMap<std::string> shareable;
  for (size_t next = 0; next < needed.size(); ++next) {
    const proto::NodeDef &node = *nodes.lookup(needed[next]);
    std::string identity = findIdentity(node);
    if (auto found = shared.find(identity); found != shared.end()) {
      renamed[node.name()] = found->second;
      continue;
    }
    added.insert(&node);
    // Lite's converter finds a variable by the node that has its shared name.
    StringRef variable = getVariableName(node);
    renamed[node.name()] =
        takeName(variable.empty() ? prefix.str() + node.name() : makeNodeName(variable));
    if (!variable.empty())
      variables.try_emplace(variable, renamed[node.name()]);
    if (!identity.empty())
      shareable.try_emplace(identity, renamed[node.name()]);
    for (StringRef input : node.input())
      needed.insert(getNodeOf(input));
  }
  for (const auto &[identity, name] : shareable)
    shared[identity] = name;

  auto rename = [&](std::string &input) {
    StringRef node = getNodeOf(input);
    input.replace(node.data() - input.data(), node.size(), renamed.lookup(node));
  };
  for (const proto::NodeDef &node : part.node()) {
    if (!added.contains(&node))
      continue;
    proto::NodeDef &copy = *graph.add_node() = node;
    copy.set_name(renamed[node.name()]);
    llvm::for_each(*copy.mutable_input(), rename);
  }
  llvm::for_each(llvm::make_pointee_range(roots), rename);

  for (const proto::FunctionDef &function : part.library().function())
    if (functions.insert(function.signature().name()).second)
      *graph.mutable_library()->add_function() = function;
  for (const auto &gradient : part.library().gradient())
    if (functions.insert(gradient.function_name() + " gradient").second)
      *graph.mutable_library()->add_gradient() = gradient;
  *graph.mutable_versions() = part.versions();
}

void GraphMerger::finish() {
  graph::forEachNode(graph, [&](proto::NodeDef &node, StringRef) {
    if (auto found = variables.find(getVariableName(node)); found != variables.end())
      setAttr(*node.mutable_attr(), "shared_name").set_s(found->second);
  });
}

} // namespace mlir::tfx::saved_model
