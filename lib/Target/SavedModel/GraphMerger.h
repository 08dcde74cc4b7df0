#ifndef TFX_LIB_TARGET_SAVEDMODEL_GRAPHMERGER_H
#define TFX_LIB_TARGET_SAVEDMODEL_GRAPHMERGER_H

#include "Subgraph.h"

namespace mlir::tfx::saved_model {

/// Joins graphs that were exported from one module, and holds each of their constants, named
/// resources and functions once.
class GraphMerger {
public:
  explicit GraphMerger(proto::GraphDef &graph) : graph(graph) {}

  /// Adds the nodes that `roots` need, with `prefix` before their names, and updates `roots`.
  void add(const proto::GraphDef &part, StringRef prefix, ArrayRef<std::string *> roots);

  /// The name is made unique.
  proto::NodeDef &addNode(const Twine &name, StringRef op);

  /// Gives each variable the name of its node, after the last `add`.
  void finish();

private:
  std::string takeName(const Twine &wish);

  proto::GraphDef &graph;
  /// In lower case.
  llvm::StringSet<> names;
  llvm::StringSet<> functions;
  /// The name of each node that others can share, by what it holds.
  llvm::StringMap<std::string> shared;
  /// The first node of each variable, by its shared name.
  llvm::StringMap<std::string> variables;
};

} // namespace mlir::tfx::saved_model

#endif // TFX_LIB_TARGET_SAVEDMODEL_GRAPHMERGER_H
