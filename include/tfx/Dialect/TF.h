// The `tf` dialect and its hand-declared ops. TFGeneratedOps.h has the rest.

#ifndef TFX_DIALECT_TF_H
#define TFX_DIALECT_TF_H

#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "tfx/Dialect/Interfaces.h"
#include "tfx/Dialect/TFType.h"

#include "tfx/Dialect/TFBase.dialect.h.inc"

namespace mlir::TF {

enum class ResultShape : uint8_t { Broadcast, FirstOperand, Unranked };
inline constexpr int BoolResult = -1;

/// Implements `TF_Infers`.
Type inferResultType(ValueRange operands, ResultShape shape, int elementOperand);

/// Implements `TF_Stateless`.
void addRefReads(Operation *op, SmallVectorImpl<MemoryEffects::EffectInstance> &effects);

/// MLIR cannot see a symbol reference inside `<{...}>` of an unregistered op, so `-symbol-dce`
/// would delete its function. Moves such properties to the op's attributes.
void exposeSymbolProperties(Operation *root);

} // namespace mlir::TF

#define GET_OP_CLASSES
#include "tfx/Dialect/TFOps.op.h.inc"

#endif // TFX_DIALECT_TF_H
