#ifndef TFX_LIB_REWRITE_PROVENSHAPES_H
#define TFX_LIB_REWRITE_PROVENSHAPES_H

#include "tfx/Dialect/TFShapes.h"

namespace mlir::tfx {

/// Carries shapes and constants from op to op. Of any other value, its type is believed.
class KnownValues {
public:
  /// Folds results of at most `maxBytes`.
  SmallVector<TF::ValueKnowledge, 1> infer(Operation *op, uint64_t maxBytes);
  void forget(Value value) { known.erase(value); }

private:
  DenseMap<Value, TF::ValueKnowledge> known;
};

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
