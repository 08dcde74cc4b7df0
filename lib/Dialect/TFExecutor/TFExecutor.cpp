#include "tfx/Dialect/TFExecutor.h"

#include "mlir/IR/DialectImplementation.h"
#include "tfx/Dialect/OpModel.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::tf_executor {

OperandRange getDataOperands(Operation *node) {
  OperandRange operands = node->getOperands();
  return {operands.begin(), llvm::find_if(operands, isControl)};
}

static bool hasControlsLast(Operation *node) {
  return llvm::all_of(node->getOperands().drop_front(getDataOperands(node).size()), isControl);
}

} // namespace mlir::tf_executor

#include "tfx/Dialect/TFExecutor.dialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "tfx/Dialect/TFExecutor.typedef.cpp.inc"
#define GET_OP_CLASSES
#include "tfx/Dialect/TFExecutor.op.cpp.inc"

namespace mlir::tf_executor {

void TFExecutorDialect::initialize() {
  addTypes<ControlType, TokenType>();
  tfx::addOps<
#define GET_OP_LIST
#include "tfx/Dialect/TFExecutor.op.cpp.inc"
      >(this);
}

bool hasTF1ControlFlow(GraphOp graph) {
  return llvm::any_of(graph.getBody().front(), llvm::IsaPred<SwitchOp, SwitchNOp, EnterOp>);
}

FetchOp GraphOp::getFetch() { return cast<FetchOp>(getBody().front().back()); }

YieldOp IslandOp::getYield() { return cast<YieldOp>(getBody().front().back()); }

Operation *IslandOp::getWrappedOp() {
  Operation *first = &getBody().front().front();
  YieldOp yield = getYield();
  bool wraps =
      first->getNextNode() == yield && llvm::equal(first->getResults(), yield.getFetches());
  return wraps ? first : nullptr;
}

static LogicalResult verifyReturned(Operation *terminator, ValueRange values, ValueRange results) {
  if (values.size() != results.size())
    return terminator->emitOpError("has ")
           << values.size() << " values for the " << results.size() << " results of its parent";
  for (auto [index, value, result] : llvm::enumerate(values, results))
    if (value.getType() != result.getType())
      return terminator->emitOpError("operand #")
             << index << " has type " << value.getType() << ", but the result has type "
             << result.getType();
  return success();
}

LogicalResult GraphOp::verifyRegions() {
  for (Operation &node : getBody().front())
    if (node.getDialect() != (*this)->getDialect() || isa<GraphOp>(node))
      return node.emitOpError("must be inside an island to be part of a graph");
  return verifyReturned(getFetch(), getDataOperands(getFetch()), getResults());
}

LogicalResult IslandOp::verifyRegions() {
  return verifyReturned(getYield(), getYield().getFetches(), getOutputs());
}

/// A reference may be read on the way to an output, but a value cannot become one.
static LogicalResult verifyCarries(Operation *op, Type data, Type output) {
  if (!tf_type::areCompatible(data, output) || (tf_type::isRef(output) && !tf_type::isRef(data)))
    return op->emitOpError("cannot pass ") << data << " on as " << output;
  return success();
}

LogicalResult SwitchNOp::verify() {
  if (getNumOuts() != getOutputs().size())
    return emitOpError("has ") << getOutputs().size() << " outputs, but num_outs is "
                               << getNumOutsAttr().getInt();
  return success(llvm::all_of(getOutputs().getTypes(), [&](Type output) {
    return succeeded(verifyCarries(*this, getData().getType(), output));
  }));
}

LogicalResult MergeOp::verify() {
  if (getDataOperands(*this).empty())
    return emitOpError("needs at least one data operand");
  return success(llvm::all_of(getDataOperands(*this).getTypes(), [&](Type data) {
    return succeeded(verifyCarries(*this, data, getOutput().getType()));
  }));
}

LogicalResult NextIterationSourceOp::verify() {
  if (!getToken().hasOneUse() || !isa<NextIterationSinkOp>(*getToken().user_begin()))
    return emitOpError("needs its token to be used by exactly one sink");
  return success();
}

LogicalResult NextIterationSinkOp::verify() {
  auto source = getToken().getDefiningOp<NextIterationSourceOp>();
  if (!source)
    return emitOpError("needs a token that comes straight from a source");
  if (!tf_type::areCompatible(getInput().getType(), source->getResult(0).getType()))
    return emitOpError("cannot pass ")
           << getInput().getType() << " on as " << source->getResult(0).getType();
  return success();
}

} // namespace mlir::tf_executor
