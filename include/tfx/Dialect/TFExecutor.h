#ifndef TFX_DIALECT_TFEXECUTOR_H
#define TFX_DIALECT_TFEXECUTOR_H

#include "tfx/Dialect/Interfaces.h"
#include "tfx/Dialect/TFType.h"

#include "tfx/Dialect/TFExecutor.dialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "tfx/Dialect/TFExecutor.typedef.h.inc"
#define GET_OP_CLASSES
#include "tfx/Dialect/TFExecutor.op.h.inc"

namespace mlir::tf_executor {

inline bool isControl(Value value) { return isa<ControlType>(value.getType()); }

/// The operands of a node before its control operands.
OperandRange getDataOperands(Operation *node);

/// Whether the graph has TF1 control flow, where a value belongs to a frame and may be dead.
bool hasTF1ControlFlow(GraphOp graph);

enum class ShortForm : uint8_t { Unary, Switch, Merge };
ParseResult parseNode(OpAsmParser &parser, OperationState &state, ShortForm form);
void printNode(OpAsmPrinter &printer, Operation *node, ShortForm form);

} // namespace mlir::tf_executor

#endif // TFX_DIALECT_TFEXECUTOR_H
