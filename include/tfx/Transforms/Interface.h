// What `-tfx-complete-interface` gives and takes.

#ifndef TFX_TRANSFORMS_INTERFACE_H
#define TFX_TRANSFORMS_INTERFACE_H

#include "mlir/IR/Operation.h"

namespace mlir::tfx {

/// On an argument or a result: its key as the model has it, which IREE's reflection shows.
inline constexpr llvm::StringLiteral kAbiName = "iree.abi.name";

/// Whether the pass drops the op.
bool isPrint(Operation *op);

} // namespace mlir::tfx

#endif // TFX_TRANSFORMS_INTERFACE_H
