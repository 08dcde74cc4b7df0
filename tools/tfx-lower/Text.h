#ifndef TFX_TOOLS_TFX_LOWER_TEXT_H
#define TFX_TOOLS_TFX_LOWER_TEXT_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx {

/// Prints a verified module with its locations and its `dense_resource` weights.
void printWithWeights(ModuleOp module, raw_ostream &os);

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_LOWER_TEXT_H
