#ifndef TFX_LIB_TARGET_SAVEDMODEL_RESTORE_H
#define TFX_LIB_TARGET_SAVEDMODEL_RESTORE_H

#include "Checkpoint.h"
#include "Subgraph.h"

namespace mlir::tfx::saved_model {

/// What loading the model does to one variable or table.
struct RestoredState {
  /// The node that declares it.
  const proto::NodeDef *node = nullptr;
  /// A variable's value, or a table's keys and values.
  SmallVector<SavedTensor, 1> tensors;
  /// The node that takes those.
  const proto::NodeDef *writer = nullptr;
  /// If not empty, why its content cannot be known. That matters only if it is used.
  std::string problem;
};

/// By `getStateKey`.
using RestorePlan = std::map<std::string, RestoredState>;

/// Follows the restore op, without running it.
Expected<RestorePlan> planRestore(const proto::MetaGraphDef &meta, const NodesByName &graph,
                                  const FunctionsByName &library);

/// For a graph that comes without a MetaGraph: a variable takes the tensor of its own name, if the
/// checkpoint has one.
void restoreByNodeName(RestorePlan &plan, const NodesByName &graph, const Checkpoint &checkpoint);

/// Takes out of `init` the assignments that need not run: those that nothing reads, those of an
/// asset's path, whose readers then take the asset, and those of constants. Returns the constants,
/// by `getStateKey`.
llvm::StringMap<const proto::Tensor *> simplifyInit(Subgraph &init, ArrayRef<Subgraph *> entries);

} // namespace mlir::tfx::saved_model

#endif // TFX_LIB_TARGET_SAVEDMODEL_RESTORE_H
