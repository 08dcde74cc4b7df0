#ifndef TFX_LIB_REWRITE_UNORDEREDUPDATES_H
#define TFX_LIB_REWRITE_UNORDEREDUPDATES_H

#include "mlir/IR/Operation.h"

namespace mlir::tfx {

/// Ops that must stay as they are, each with the reason.
using Refusals = DenseMap<Operation *, StringRef>;

/// A kernel updates its variable in one step, but a decomposition reads and later assigns, so two
/// that run at once lose an update. This makes the updates among `composites` run in turn, with
/// control edges and by taking the parallel iterations from their loops. It returns those that it
/// cannot order. It reads and changes the functions that call theirs too.
Refusals orderUpdates(ArrayRef<Operation *> composites);

} // namespace mlir::tfx

#endif // TFX_LIB_REWRITE_UNORDEREDUPDATES_H
