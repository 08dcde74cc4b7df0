#include "InferResults.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "tfx/Dialect/KnownValues.h"

namespace mlir::tfx {

static bool isPlainComputation(OpResult result) {
  return result.getOwner()->getNumRegions() == 0 && isMemoryEffectFree(result.getOwner());
}

SmallVector<TF::ValueKnowledge, 1> inferResults(Operation *op) {
  return TF::KnownValues({.worksOut = isPlainComputation,
                          .passes = TF::Trust::Elements,
                          .maxSteps = 255,
                          .maxBytes = 1 << 20})
      .infer(op);
}

} // namespace mlir::tfx
