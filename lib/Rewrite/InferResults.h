#ifndef TFX_LIB_REWRITE_INFERRESULTS_H
#define TFX_LIB_REWRITE_INFERRESULTS_H

#include "tfx/Dialect/TFShapes.h"

namespace mlir::tfx {

/// The shapes and values of the results of `op`, as the few ops before it tell them. A pattern's
/// own arithmetic on constants is not folded yet.
SmallVector<TF::ValueKnowledge, 1> inferResults(Operation *op);

} // namespace mlir::tfx

#endif // TFX_LIB_REWRITE_INFERRESULTS_H
