#ifndef TFX_TOOLS_TFX_FREEZE_CHECK_H
#define TFX_TOOLS_TFX_FREEZE_CHECK_H

#include "Summary.h"

namespace mlir::tfx {

/// Runs the original model and the result, in this format, on TensorFlow. Fails if they differ, and
/// otherwise sets `summary.check`. `sample` names an `.npz` file with inputs, or is empty.
LogicalResult checkOnTensorFlow(Summary &summary, FrozenModel::Format format, StringRef sample);

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_FREEZE_CHECK_H
