#ifndef TFX_LIB_TRANSFORMS_DECOMPOSE_UNORDEREDUPDATES_H
#define TFX_LIB_TRANSFORMS_DECOMPOSE_UNORDEREDUPDATES_H

#include "mlir/IR/Operation.h"

namespace mlir::tfx {

/// A kernel updates its variable in one step, but a decomposition reads and later assigns, so two
/// that run at once lose an update. Where the nodes of an executor graph are sure to run, this adds
/// control edges between them. It returns the other such ops of `composites`, each with a reason.
DenseMap<Operation *, StringRef> orderUpdates(ArrayRef<Operation *> composites);

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_DECOMPOSE_UNORDEREDUPDATES_H
