#ifndef TFX_TRANSFORMS_WEIGHTFOLDED_H
#define TFX_TRANSFORMS_WEIGHTFOLDED_H

#include "mlir/IR/Action.h"

namespace mlir::tfx {

/// Tells the context's action handler that `-tfx-clean-up` has folded an op on a `dense_resource`
/// constant. Whoever mapped its bytes can now drop their pages, so that a folded model is not held
/// twice.
struct WeightFolded : tracing::ActionImpl<WeightFolded> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(WeightFolded)
  using ActionImpl::ActionImpl;
  static constexpr StringLiteral tag = "tfx-weight-folded";
};

} // namespace mlir::tfx

#endif // TFX_TRANSFORMS_WEIGHTFOLDED_H
