// The pipelines that freeze. docs/inference-pipeline.md describes them.

#ifndef TFX_TRANSFORMS_PIPELINES_H
#define TFX_TRANSFORMS_PIPELINES_H

#include "mlir/Pass/Pass.h"

namespace mlir::tfx {

struct FreezePipelinePassOptions {
  bool allowMutableTensors = false;
};

/// `-tfx-freeze-pipeline`.
void buildFreezePipeline(OpPassManager &manager, FreezePipelinePassOptions options = {});
void registerFreezePipelinePass();

/// The same pipeline as one pass.
std::unique_ptr<Pass> createFreezePipelinePass();
std::unique_ptr<Pass> createFreezePipelinePass(FreezePipelinePassOptions options);
inline void registerFreezePipelinePassPass() { registerFreezePipelinePass(); }

/// `-tfx-inference-pipeline`.
void buildInferencePipeline(OpPassManager &manager, FreezePipelinePassOptions options = {});

void registerPipelines();

} // namespace mlir::tfx

#endif // TFX_TRANSFORMS_PIPELINES_H
