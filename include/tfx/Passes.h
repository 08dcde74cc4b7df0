// The passes of td/Passes.td, with `create...Pass` and `...Options` for each, and the pipelines.
// TFX::Transforms brings all of them but the graph optimization pass, which is in TFX::Graph.

#ifndef TFX_PASSES_H
#define TFX_PASSES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassRegistry.h"
#include "tfx/Transforms/Pipelines.h"
#include "tfx/Transforms/Statistic.h"

namespace mlir::tfx {

#define GEN_PASS_DECL
#include "tfx/Passes.h.inc"

#define GEN_PASS_REGISTRATION
#include "tfx/Passes.h.inc"

/// Registers every pass and pipeline.
inline void registerPasses() {
  registerDeclaredPasses();
  registerPipelines();
}

[[deprecated("these are the first release's; ask MLIR's pass registry")]]
inline constexpr llvm::StringLiteral kPassFlags =
    "tf-device-decompose-resource-ops-in-cluster tf-device-decompose-resource-ops "
    "tfx-freeze-assets tf-saved-model-freeze-global-tensors tfx-freeze-pipeline "
    "run-tf-graph-optimization tfl-insert-call-once-op tf-saved-model-optimize-global-tensors "
    "tf-tpu-identity-pruning";

} // namespace mlir::tfx

#endif // TFX_PASSES_H
