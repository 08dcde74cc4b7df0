#ifndef TFX_TOOLS_TFX_LOWER_SUMMARY_H
#define TFX_TOOLS_TFX_LOWER_SUMMARY_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx {

/// Lists the arguments and results of each public function that the pure pipeline has made.
std::string describeFunctions(ModuleOp module);

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_LOWER_SUMMARY_H
