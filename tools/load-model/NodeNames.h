// The names that `--inputs` and `--outputs` take.

#ifndef TFX_TOOLS_LOAD_MODEL_NODENAMES_H
#define TFX_TOOLS_LOAD_MODEL_NODENAMES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx {

struct NamedNode {
  std::string name;
  std::string kind;
  SmallVector<Type, 1> types;
  /// Null for the node of an input or an output.
  Operation *op = nullptr;
};

/// The nodes of the first signature, as the exporter names them.
FailureOr<std::vector<NamedNode>> findFrozenNodes(ModuleOp module);

/// Prints those, or the nodes of a graph that was imported whole: a line for each tensor.
LogicalResult listNodes(ModuleOp module, raw_ostream &os);

} // namespace mlir::tfx

#endif // TFX_TOOLS_LOAD_MODEL_NODENAMES_H
