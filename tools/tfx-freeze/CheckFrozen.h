#ifndef TFX_TOOLS_TFX_FREEZE_CHECKFROZEN_H
#define TFX_TOOLS_TFX_FREEZE_CHECKFROZEN_H

#include "Summary.h"

namespace mlir::tfx {

/// Runs the original model on TensorFlow, and the result in this format on TensorFlow and in the
/// `consumer`, if one is named. Fails if they differ, and otherwise sets `summary.check`. `sample`
/// names an `.npz` file with inputs, or is empty.
LogicalResult checkFrozen(Summary &summary, FrozenModel::Format format, StringRef consumer,
                          StringRef sample);

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_FREEZE_CHECKFROZEN_H
