// `-tfx-pure-function-pipeline`. docs/pure-functions.md describes it.

#ifndef TFX_TRANSFORMS_PUREFUNCTIONPIPELINE_H
#define TFX_TRANSFORMS_PUREFUNCTIONPIPELINE_H

#include "mlir/Pass/PassManager.h"

namespace mlir::tfx {

struct DecomposeResourceOpsPassOptions;

/// The options are in tfx/Passes.h. Asset paths are relative to `savedModelDir`.
void buildPureFunctionPipeline(OpPassManager &manager,
                               const DecomposeResourceOpsPassOptions &decomposition,
                               StringRef savedModelDir = "");
void buildPureFunctionPipeline(OpPassManager &manager);
void registerPureFunctionPipeline();

} // namespace mlir::tfx

#endif // TFX_TRANSFORMS_PUREFUNCTIONPIPELINE_H
