#ifndef TFX_LIB_REWRITE_PROVENSHAPES_H
#define TFX_LIB_REWRITE_PROVENSHAPES_H

#include "mlir/IR/Operation.h"

namespace mlir::tfx {

/// Patterns make constants of the sizes in types, but a size that a file only states may be stale.
/// While this lives, the types of a function's own ops lack each size that their rules do not give.
class OnlyProvenShapes {
public:
  explicit OnlyProvenShapes(Operation *module);
  OnlyProvenShapes(const OnlyProvenShapes &) = delete;
  OnlyProvenShapes &operator=(const OnlyProvenShapes &) = delete;
  ~OnlyProvenShapes();

private:
  Operation *module;
};

} // namespace mlir::tfx

#endif // TFX_LIB_REWRITE_PROVENSHAPES_H
