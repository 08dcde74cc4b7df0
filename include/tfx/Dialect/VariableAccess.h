#ifndef TFX_DIALECT_VARIABLEACCESS_H
#define TFX_DIALECT_VARIABLEACCESS_H

#include "mlir/IR/OpDefinition.h"

namespace mlir::tfx {

struct VariableAccess {
  enum Kind : uint8_t { Read, Assign, Shape, HasValue, Destroy };

  bool writes() const { return kind == Assign || kind == Destroy; }

  Kind kind;
  Value handle;
  /// What is assigned, or else the result that answers. Null for Destroy.
  Value value;
};

using VariableAccesses = SmallVector<VariableAccess, 1>;

/// Gives the `tf` ops their VariableAccessOpInterface. The dialect calls this when it is loaded.
void attachVariableAccesses(MLIRContext &context);

} // namespace mlir::tfx

#include "tfx/Dialect/VariableAccess.op-interface.h.inc"

#endif // TFX_DIALECT_VARIABLEACCESS_H
