#ifndef TFX_LIB_TARGET_GRAPHDEF_RUNNER_H
#define TFX_LIB_TARGET_GRAPHDEF_RUNNER_H

#include "tfx/Graph/GraphPass.h"

namespace mlir::tfx::graph {

/// Runs the passes of these names in order: registered ones here, and the others in
/// tfx-graph-runner.
llvm::Error runGraphPasses(ArrayRef<std::string> names, proto::GraphDef &graph);

llvm::Error runGraphPass(const GraphPass &pass, proto::GraphDef &graph);

/// Runs a step of RunnerProtocol.h. `purpose` is what messages call it.
llvm:: /// Runs passes or import steps in tfx-graph-runner. `purpose` is empty for the user's
       /// passes.
    Error runInTensorFlow(ArrayRef<std::string> names, proto::GraphDef &graph,
                          StringRef purpose = "");

/// TensorFlow's order of nodes and functions can depend on hashing.
class NodeOrder {
public:
  explicit NodeOrder(const proto::GraphDef &graph);

  /// Old nodes get their order back, and new ones follow by name. Functions are sorted by name.
  void restore(proto::GraphDef &graph) const;

private:
  /// By function, which is empty for the graph, and then by node. They count up to -1.
  llvm::StringMap<llvm::StringMap<int>> positions;
};

} // namespace mlir::tfx::graph

#endif // TFX_LIB_TARGET_GRAPHDEF_RUNNER_H
