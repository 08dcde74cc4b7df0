#ifndef TFX_LIB_TARGET_SAVEDMODEL_SUBGRAPH_H
#define TFX_LIB_TARGET_SAVEDMODEL_SUBGRAPH_H

#include "Model.h"
#include "llvm/ADT/StringSet.h"

#include <deque>

namespace mlir::tfx::saved_model {

using NodesByName = llvm::StringMap<const proto::NodeDef *>;
using FunctionsByName = llvm::StringMap<const proto::FunctionDef *>;

/// A second node of the same name is an error.
Error indexNodes(const graph::NodeDefs &nodes, NodesByName &index);

/// Splits `node:1`. The index is negative if it is no number.
std::pair<StringRef, int> splitTensorName(StringRef name);

/// The attribute, or one that holds nothing.
const proto::AttrValue &getAttr(const proto::NodeDef &node, StringRef name);

void eraseAttr(proto::NodeDef &node, StringRef name);

inline bool isRefVariable(const proto::NodeDef &node) {
  return node.op() == "VariableV2" || node.op() == "Variable";
}
inline bool isVariable(const proto::NodeDef &node) {
  return isRefVariable(node) || node.op() == "VarHandleOp";
}
inline bool isPlaceholder(const proto::NodeDef &node) {
  return StringRef(node.op()).starts_with("Placeholder");
}
inline bool isTable(const proto::NodeDef &node) {
  return StringRef(node.op()).contains("HashTable");
}
/// That is assumed of an unknown op.
bool isStateful(const proto::NodeDef &node);

/// The function that the node is a plain call of, or null.
const proto::FunctionDef *findCallee(const proto::NodeDef &node, const FunctionsByName &library);

/// The node that gives a tensor, through any Identity nodes; or a node that holds nothing.
const proto::NodeDef &getProducer(StringRef tensor, const NodesByName &graph);

/// As the node's attributes state them. `isLegacy` is what `isLegacyGraph` says.
Expected<SmallVector<Type>> findOutputTypes(const proto::NodeDef &node, graph::Converter &converter,
                                            bool isLegacy = false);

/// Nodes with the same key stand for the same variable or table.
std::string getStateKey(const proto::NodeDef &node);

struct Node;

struct Output {
  Node *node;
  int index = 0;
};

struct Use {
  static constexpr int kControl = -1;
  Node *user;
  int operand;
};

struct Node {
  /// The inputs that it lists do not count; the edges below do.
  const proto::NodeDef *def = nullptr;
  SmallVector<Output, 2> inputs;
  SmallVector<Node *, 1> controls;
  /// As of the last `Subgraph::prune`.
  SmallVector<Use, 2> uses;
  /// For the placeholder of a fed tensor.
  const Port *feed = nullptr;
  /// For a variable's handle, the node that declares the variable in the model.
  const proto::NodeDef *variable = nullptr;
  /// For a variable that may be assigned another shape than it declares.
  bool changesShape = false;

  StringRef getOp() const { return def->op(); }
  /// Call this before changing the edges, too. The model's own node stays as it is.
  proto::NodeDef &edit();
  proto::AttrValue &set(StringRef attr) { return setAttr(*edit().mutable_attr(), attr); }
  /// Makes this a node of another op, without attributes.
  proto::NodeDef &reset(StringRef op);

private:
  friend class Subgraph;
  std::unique_ptr<proto::NodeDef> copy;
};

/// The nodes that one entry point runs.
class Subgraph {
public:
  explicit Subgraph(const NodesByName &graph) : graph(graph) {}
  Subgraph(const Subgraph &) = delete;

  /// Collects the nodes from the entry's outputs and targets back to the fed tensors.
  Error slice(const EntryPoint &entry, ArrayRef<Port> assets);

  /// The name is made unique.
  Node *add(const Twine &name, StringRef op, ArrayRef<Output> inputs = {},
            ArrayRef<Node *> controls = {});
  /// The model's own node, with all that it needs.
  Expected<Node *> require(StringRef name);

  /// Drops what the sink no longer needs, and lists the uses of the rest.
  void prune();

  /// The definitions of `nodes`, with their edges.
  SmallVector<const proto::NodeDef *> finish();

  /// As of the last `prune`, without the sink.
  std::vector<Node *> nodes;
  /// Takes the outputs as its inputs, and the targets as its controls.
  Node sink;
  /// Stands for each input of the entry point, used or not.
  std::vector<Node *> inputs;

private:
  Expected<Node *> addFeed(const Port &port);
  Expected<Node *> findNode(StringRef name);
  Error addEdge(StringRef input, Node &user);
  Error connectNewNodes();

  const NodesByName &graph;
  std::deque<Node> storage;
  llvm::StringMap<Node *> byName;
  llvm::StringMap<unsigned> suffixes;
  DenseMap<std::pair<StringRef, int>, Node *> feeds;
  SmallVector<Node *> unconnected;
};

} // namespace mlir::tfx::saved_model

#endif // TFX_LIB_TARGET_SAVEDMODEL_SUBGRAPH_H
