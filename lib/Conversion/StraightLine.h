#ifndef TFX_LIB_CONVERSION_STRAIGHTLINE_H
#define TFX_LIB_CONVERSION_STRAIGHTLINE_H

#include "tfx/Dialect/TFExecutor.h"

namespace mlir::tfx {

/// The first op that has no straight-line form, or null.
Operation *findObstacle(tf_executor::GraphOp graph);

/// Leaves the island empty, with only its control edges in use.
void moveOutOfGraph(tf_executor::IslandOp island, Operation *before);

/// A graph's nodes come after all that they depend on, so their order is the program's.
void flatten(tf_executor::GraphOp graph);

} // namespace mlir::tfx

#endif // TFX_LIB_CONVERSION_STRAIGHTLINE_H
