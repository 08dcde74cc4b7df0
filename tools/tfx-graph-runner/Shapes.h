#ifndef TFX_GRAPH_RUNNER_SHAPES_H
#define TFX_GRAPH_RUNNER_SHAPES_H

#include "absl/status/status.h"
#include "tensorflow/core/graph/graph.h"

namespace tfx {

/// Takes nodes such as `_Arg` too.
absl::Status toGraph(const tensorflow::GraphDef &def, tensorflow::Graph &graph);

/// Gives each node the attribute `_tfx_shapes`, as far as TensorFlow can infer it. It goes on after
/// an error, and returns the first one that is not in a function.
absl::Status annotateShapes(tensorflow::GraphDef &def, bool usesOutputShapes);

} // namespace tfx

#endif // TFX_GRAPH_RUNNER_SHAPES_H
