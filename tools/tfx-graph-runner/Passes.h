#ifndef TFX_GRAPH_RUNNER_PASSES_H
#define TFX_GRAPH_RUNNER_PASSES_H

#include "absl/status/status.h"
#include "tensorflow/core/framework/graph.pb.h"

#include <functional>
#include <map>

namespace tfx {

using Passes = std::map<std::string, std::function<absl::Status(tensorflow::GraphDef &)>>;

/// The passes of TensorFlow's registry, and Grappler's optimizers as `grappler:NAME`.
Passes findPasses();

/// The steps of RunnerProtocol.h.
Passes findImportSteps();

} // namespace tfx

#endif // TFX_GRAPH_RUNNER_PASSES_H
