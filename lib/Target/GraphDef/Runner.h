#ifndef TFX_LIB_TARGET_GRAPHDEF_RUNNER_H
#define TFX_LIB_TARGET_GRAPHDEF_RUNNER_H

#include "tfx/Graph/GraphPass.h"

namespace mlir::tfx::graph {

/// Runs the passes of these names in order: registered ones here, and the others in
/// tfx-graph-runner.
llvm::Error runGraphPasses(ArrayRef<std::string> names, proto::GraphDef &graph);

llvm::Error runGraphPass(const GraphPass &pass, proto::GraphDef &graph);

} // namespace mlir::tfx::graph

#endif // TFX_LIB_TARGET_GRAPHDEF_RUNNER_H
