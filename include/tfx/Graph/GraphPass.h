#ifndef TFX_GRAPH_GRAPHPASS_H
#define TFX_GRAPH_GRAPHPASS_H

#include "tfx/Graph/GraphDef.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

/// A pass over a GraphDef that runs in this process. The entry function's arguments and results
/// are `_Arg` and `_Retval` nodes.
class GraphPass {
public:
  virtual ~GraphPass() = default;
  virtual StringRef getName() const = 0;
  virtual llvm::Error run(proto::GraphDef &graph) const = 0;
};

/// Makes the pass available by its name in `graph-passes`. Call it before any pass runs.
void registerGraphPass(std::shared_ptr<const GraphPass> pass);

/// `createGraphOptimizationPass({.graphPasses = {...}})` takes names instead.
std::unique_ptr<Pass>
createGraphOptimizationPass(std::vector<std::shared_ptr<const GraphPass>> passes);

/// Adds the top-level flag `--graph-passes`, which applies where the pass option is not given.
void registerGraphPassesFlag();

} // namespace mlir::tfx

#endif // TFX_GRAPH_GRAPHPASS_H
