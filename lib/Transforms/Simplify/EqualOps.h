#ifndef TFX_LIB_TRANSFORMS_SIMPLIFY_EQUALOPS_H
#define TFX_LIB_TRANSFORMS_SIMPLIFY_EQUALOPS_H

#include "mlir/IR/Operation.h"

namespace mlir::tfx {

/// The work of `-tfx-merge-equal-ops`. Returns whether it changed anything.
bool mergeEqualOps(Operation *root);

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_SIMPLIFY_EQUALOPS_H
