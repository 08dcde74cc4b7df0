// The passes of td/Passes.td: `create...Pass`, `...Options` and `registerPasses`. TFX::Transforms
// defines all of them but the graph optimization pass, which is in TFX::Graph.

#ifndef TFX_PASSES_H
#define TFX_PASSES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassRegistry.h"
#include "tfx/Transforms/Statistic.h"

namespace mlir::tfx {

#define GEN_PASS_DECL
#include "tfx/Passes.h.inc"

#define GEN_PASS_REGISTRATION
#include "tfx/Passes.h.inc"

} // namespace mlir::tfx

#endif // TFX_PASSES_H
