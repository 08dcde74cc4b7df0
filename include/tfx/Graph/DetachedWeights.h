#ifndef TFX_GRAPH_DETACHEDWEIGHTS_H
#define TFX_GRAPH_DETACHEDWEIGHTS_H

#include "tfx/Graph/GraphDef.h"

namespace mlir::tfx {

/// Keeps large constants out of an exported GraphDef, which would hold a copy of each, and writes
/// them to the file from where they are.
class DetachedWeights {
public:
  /// Puts a stub in the place of each such constant. The module is then good only for export.
  explicit DetachedWeights(ModuleOp module);

  /// Writes the binary form of a graph that was exported from the module, with the weights.
  /// `announce` first gets its size.
  llvm::Error write(const proto::GraphDef &graph, raw_ostream &os,
                    function_ref<void(size_t)> announce = {}) const;

private:
  /// The context owns the bytes.
  std::vector<StringRef> weights;
};

} // namespace mlir::tfx

#endif // TFX_GRAPH_DETACHEDWEIGHTS_H
