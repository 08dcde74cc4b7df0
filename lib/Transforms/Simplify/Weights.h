#ifndef TFX_LIB_TRANSFORMS_SIMPLIFY_WEIGHTS_H
#define TFX_LIB_TRANSFORMS_SIMPLIFY_WEIGHTS_H

#include "mlir/IR/BuiltinAttributeInterfaces.h"

namespace mlir::tfx {

/// Whether a module should hold `value` only once. Smaller constants are shapes, axes and factors,
/// which folders and other programs need to see next to their users.
inline bool isWeight(ElementsAttr value) {
  constexpr int64_t kMaxCopiedElements = 8;
  return !value.getShapedType().hasStaticShape() || value.getNumElements() > kMaxCopiedElements;
}

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_SIMPLIFY_WEIGHTS_H
