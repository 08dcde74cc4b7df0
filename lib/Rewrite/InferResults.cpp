#include "InferResults.h"

#include "ProvenShapes.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::tfx {

static SmallVector<TF::ValueKnowledge, 1> inferFromProducers(KnownValues &known, Operation *op,
                                                             int &opsLeft) {
  constexpr uint64_t kMaxBytes = 1 << 20;
  for (Value operand : op->getOperands())
    if (Operation *producer = operand.getDefiningOp();
        producer && isMemoryEffectFree(producer) && producer->getNumRegions() == 0 && --opsLeft > 0)
      inferFromProducers(known, producer, opsLeft);
  return known.infer(op, kMaxBytes);
}

SmallVector<TF::ValueKnowledge, 1> inferResults(Operation *op) {
  KnownValues known;
  int opsLeft = 256;
  return inferFromProducers(known, op, opsLeft);
}

} // namespace mlir::tfx
