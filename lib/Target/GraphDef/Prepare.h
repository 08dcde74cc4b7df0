// What an import does to a GraphDef first, when its options ask for it.

#ifndef TFX_LIB_TARGET_GRAPHDEF_PREPARE_H
#define TFX_LIB_TARGET_GRAPHDEF_PREPARE_H

#include "Import.h"

namespace mlir::tfx::graph {

/// Makes a Placeholder of each LegacyFedInput node.
Error convertLegacyFedInputs(proto::GraphDef &graph, const ImportOptions &options);

/// Names the resources that are known only by their nodes, and turns TF1 control flow into If and
/// While. Only the latter needs tfx-graph-runner.
Error upgradeLegacyGraph(proto::GraphDef &graph, const ImportOptions &options);

/// Gives the nodes the shapes that TensorFlow infers in `imported`, which is the graph's module.
LogicalResult inferShapes(proto::GraphDef &graph, ModuleOp imported);

} // namespace mlir::tfx::graph

#endif // TFX_LIB_TARGET_GRAPHDEF_PREPARE_H
