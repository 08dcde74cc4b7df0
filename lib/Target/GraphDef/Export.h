#ifndef TFX_LIB_TARGET_GRAPHDEF_EXPORT_H
#define TFX_LIB_TARGET_GRAPHDEF_EXPORT_H

#include "Import.h"
#include "tfx/Conversion/Lowering.h"
#include "llvm/ADT/SetVector.h"

#include <deque>

namespace mlir::tfx::graph {

/// Exports a module that is lowered already. With `origins`, which it fills, the entry's arguments
/// and results become `_Arg` and `_Retval` nodes, for a graph that will be imported again.
LogicalResult exportModule(ModuleOp module, func::FuncOp entry, proto::GraphDef &graph,
                           Origins *origins, const ExportOptions &options = {},
                           ExportedNames *names = nullptr);

/// These follow `kOwnIntegers` before an export, and `kUnstatedAttrs` after it.
void separateIntegers(ModuleOp module);
void omitUnstatedAttrs(ModuleOp module, proto::GraphDef &graph);

/// What the functions of one module share.
struct ExportState {
  Converter converter;
  llvm::StringMap<Signature> library;
  Origins *origins;
  bool isForInference;
  /// Whether the entry's arguments and results become `_Arg` and `_Retval` nodes.
  bool hasArgNodes;
  ExportedNames names;
};

Error exportSignature(ExportState &state, func::FuncOp function, proto::OpDef &signature);
/// These two need the signatures of the whole library in `state`.
LogicalResult exportFunction(ExportState &state, func::FuncOp function, proto::FunctionDef &def);
LogicalResult exportEntry(ExportState &state, func::FuncOp entry, proto::GraphDef &graph);

/// Exports the `tf.*` attributes that are not a field of their own in the GraphDef.
Error exportPrefixed(Converter &converter, DictionaryAttr attrs, AttrEntries &entries,
                     StringRef skipped = "");
/// Types are the one home of shapes, so they overrule the `_output_shapes` that an op has.
void writeOutputShapes(const Converter &converter, TypeRange types, AttrEntries &attrs);
/// Restores the fields that the importer kept in `extra`, which may be null.
Error mergeExtra(Attribute extra, google::protobuf::Message &message);
/// Reports `failure`, if it is one, at `op`.
LogicalResult checkExport(Error failure, Operation *op);

struct ExportedNode {
  struct Output {
    ExportedNode *node = nullptr;
    unsigned index = 0;
    bool operator==(const Output &) const = default;
  };

  /// Who gets a name that several nodes want. `Inlined` is a location in a library function.
  enum Claim : uint8_t { Interface, Location, Inlined, Generated };

  /// The name is only a wish, and the inputs are missing, until `BodyExporter::finish`.
  proto::NodeDef def;
  Claim claim = Generated;
  /// Null for an argument of a library function, which is no node.
  const Signature *signature = nullptr;
  SmallVector<int32_t> outputSizes;
  SmallVector<Output, 2> inputs;
  llvm::SmallSetVector<ExportedNode *, 2> controls;
  Operation *origin = nullptr;

  /// Sets the attributes that follow from the types, or from nothing but the signature.
  Error applySignature(Converter &converter, TypeRange inputTypes, TypeRange outputTypes);
};

/// Turns the ops of one function into nodes.
class BodyExporter {
public:
  using Node = ExportedNode;

  BodyExporter(ExportState &state, bool isLibrary)
      : converter(state.converter), library(state.library), isLibrary(isLibrary),
        isForInference(state.isForInference) {}

  /// The arguments must be bound first.
  LogicalResult exportBlock(Block &block);
  void bind(Value value, Node &node) { outputs[value] = {&node, 0}; }
  Node::Output getOutput(Value value) const { return outputs.lookup(value); }

  Node &addBareNode(StringRef name, Node::Claim claim);
  /// Adds a node that stands for no op. Errors are reported at `loc`.
  Node *addNode(StringRef op, StringRef name, Node::Claim claim, ValueRange inputs,
                TypeRange outputTypes, Location loc);
  /// Adds a NoOp, Identity or IdentityN of `values` that waits for all effects so far.
  Node *addJoin(StringRef name, Node::Claim claim, ValueRange values, Location loc);

  /// The nodes that must run for all effects so far to happen.
  ArrayRef<Node *> getPendingEffects() const {
    return order.reads.empty() ? order.writes : order.reads;
  }
  std::deque<Node> &getNodes() { return nodes; }

  /// Settles the names, and writes the inputs.
  void finish();
  std::string spell(Node::Output output) const;
  /// Hands over the finished nodes, and notes in `origin`, if any, which ops they came from.
  void moveNodes(NodeDefs &defs, Origins::Function *origin);

private:
  /// Keeps the effects of a sequence of ops in order.
  struct Order {
    SmallVector<Node *> writes;
    /// The reads since `writes`.
    SmallVector<Node *> reads;
    /// What the next effect follows, without having to run otherwise.
    SmallVector<Node *> after;
    /// What every node of the sequence follows.
    SmallVector<Node *> always;
  };

  LogicalResult exportGraph(Operation *graph);
  LogicalResult exportIsland(Operation *island, bool hasFrames);
  Node *exportOp(Operation *op, ValueRange inputs, ValueRange results);
  Error describe(Node &node, Operation *op, ValueRange inputs, ValueRange results);
  /// Replaces many `sources` by one NoOp, so that each of their many users needs only one edge.
  void gather(SmallVector<Node *> &sources);
  void sequence(Node &node, Operation *op);
  SmallVector<Node *> getControls(ValueRange operands) const;

  Converter &converter;
  const llvm::StringMap<Signature> &library;
  bool isLibrary;
  bool isForInference;
  std::deque<Node> nodes;
  /// A control value maps to its node.
  DenseMap<Value, Node::Output> outputs;
  Order order;
};

} // namespace mlir::tfx::graph

#endif // TFX_LIB_TARGET_GRAPHDEF_EXPORT_H
