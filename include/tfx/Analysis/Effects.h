#ifndef TFX_ANALYSIS_EFFECTS_H
#define TFX_ANALYSIS_EFFECTS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tfx {

/// What running an op does beside giving results, as the bodies of its functions show it. What a
/// file says of this is not to be trusted: TensorFlow saves a Case with random ops as stateless.
class DerivedEffects {
public:
  enum Kind : uint8_t {
    /// Each run gives a new value, such as a random one.
    Draws = 1,
    /// It draws from a generator that belongs to the place where it is called.
    Seeded = 2,
    Reads = 4,
    Writes = 8,
    /// It may wait until another op has run.
    Blocks = 16,
  };

  explicit DerivedEffects(ModuleOp module);

  /// The kinds of `op`, of the ops in it, and of the functions that those name.
  unsigned get(Operation *op) const;

  /// The kinds of `op` alone.
  static unsigned getOwn(Operation *op);

private:
  DenseMap<StringAttr, unsigned> functions;
};

/// Clears `is_stateless` on each If, Case and While where it is not true. Only then do passes such
/// as `-cse` and `-canonicalize` go by that flag; before, they take the op to have effects.
void correctStatelessFlags(ModuleOp module);

} // namespace mlir::tfx

#endif // TFX_ANALYSIS_EFFECTS_H
