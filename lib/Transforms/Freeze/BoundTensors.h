#ifndef TFX_LIB_TRANSFORMS_FREEZE_BOUNDTENSORS_H
#define TFX_LIB_TRANSFORMS_FREEZE_BOUNDTENSORS_H

#include "tfx/Analysis/HandleFlow.h"
#include "tfx/Dialect/TFSavedModel.h"

namespace mlir::tfx {

/// How a module uses one global tensor.
struct TensorUses {
  tf_saved_model::GlobalTensorOp tensor;
  SmallVector<BlockArgument, 1> arguments;
  /// An op that may write it, or that takes it out of sight.
  Operation *writer = nullptr;
  bool isSureWrite = false;
  /// An op other than a function that names the tensor.
  Operation *namedBy = nullptr;
};

/// One entry for each global tensor, in source order.
SmallVector<TensorUses> findTensorUses(ModuleOp module, const HandleFlow &flow);

/// Erases the unused arguments that are bound to assets, and then the assets that nothing names.
void eraseUnusedAssets(ModuleOp module);

/// Takes the assignment away from each string variable that only an initializer assigns, as TF2
/// does with an asset's path, so that it can be frozen.
void resolveInitialStrings(ModuleOp module);

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_FREEZE_BOUNDTENSORS_H
