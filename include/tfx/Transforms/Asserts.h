#ifndef TFX_TRANSFORMS_ASSERTS_H
#define TFX_TRANSFORMS_ASSERTS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx {

/// How many ops `-tfx-drop-asserts` would replace.
size_t countAsserts(ModuleOp module);

} // namespace mlir::tfx

#endif // TFX_TRANSFORMS_ASSERTS_H
