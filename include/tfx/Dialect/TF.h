// The `tf` dialect and its hand-declared ops. Each td/Dialect/TF/TF*Ops.td has a header too.

#ifndef TFX_DIALECT_TF_H
#define TFX_DIALECT_TF_H

#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "tfx/Dialect/TFTraits.h"

#include "tfx/Dialect/TFBase.dialect.h.inc"

namespace mlir::TF {

/// The attributes of `op` that say where it runs: a device, a TPU cluster, or the host.
SmallVector<NamedAttribute, 1> getPlacement(Operation *op);

/// Gives `op` those parts of the placement of `outer` that it lacks, unless it is no node.
void inheritPlacement(Operation *op, Operation *outer);

/// The tensor in what a constant folds to, or null. A `tf.Const` with a placement folds to a
/// dictionary that also holds the placement, so that MLIR merges it only with its like.
ElementsAttr getFoldedTensor(Attribute folded);

/// The tensor that `value` is a constant of, wherever that is placed; or null.
ElementsAttr getConstantTensor(Value value);

/// Whether two copies of `op` would compute something else than `op` run twice, as seeded random
/// ops and the makers of unnamed resources do. That is assumed of an op that is in no registry.
bool hasStateOfItsOwn(Operation *op);

/// MLIR cannot see a symbol reference inside `<{...}>` of an unregistered op, so `-symbol-dce`
/// would delete its function. Moves such properties to the op's attributes.
void exposeSymbolProperties(Operation *root);

} // namespace mlir::TF

#define GET_OP_CLASSES
#include "tfx/Dialect/TFOps.op.h.inc"

#endif // TFX_DIALECT_TF_H
