#include "tfx/Dialect/Copies.h"

#include "tfx/Dialect/TF.h"

namespace mlir::TF {

Value getCopiedValue(Value value) {
  Operation *op = value.getDefiningOp();
  if (!isa_and_nonnull<IdentityOp, IdentityNOp, CastOp>(op) ||
      op->getNumOperands() != op->getNumResults())
    return {};
  Value source = op->getOperand(cast<OpResult>(value).getResultNumber());
  bool isCopy = !tf_type::isRef(source.getType()) &&
                tf_type::areCastCompatible(source.getType(), value.getType());
  return isCopy ? source : nullptr;
}

} // namespace mlir::TF
