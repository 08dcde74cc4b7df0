#ifndef TFX_LIB_TARGET_GRAPHDEF_RUNNER_H
#define TFX_LIB_TARGET_GRAPHDEF_RUNNER_H

#include "tfx/Graph/GraphPass.h"

namespace mlir::tfx::graph {

/// Runs the passes of these names in order: registered ones here, and the others in
/// tfx-graph-runner.
llvm::Error runGraphPasses(ArrayRef<std::string> names, proto::GraphDef &graph);

llvm::Error runGraphPass(const GraphPass &pass, proto::GraphDef &graph);

/// Runs passes, or a step of RunnerProtocol.h, in tfx-graph-runner. `purpose` is what messages call
/// the step.
llvm::Error runInTensorFlow(ArrayRef<std::string> names, proto::GraphDef &graph,
                            StringRef purpose = "");

/// TensorFlow's order of nodes and functions can depend on hashing. So after `change`, old nodes
/// get their order back, and new ones follow by name. Functions are sorted by name.
llvm::Error keepOrderOfNodes(proto::GraphDef &graph, function_ref<llvm::Error()> change);

} // namespace mlir::tfx::graph

#endif // TFX_LIB_TARGET_GRAPHDEF_RUNNER_H
