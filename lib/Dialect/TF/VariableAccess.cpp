#include "tfx/Dialect/VariableAccess.h"

#include "tfx/Dialect/TFGeneratedOps.h"

#include "tfx/Dialect/VariableAccess.op-interface.cpp.inc"

namespace mlir::tfx {
namespace {

/// Each handle goes with one result, or else with the operand after it, if there is one.
template <typename Op, VariableAccess::Kind kind>
struct Does : VariableAccessOpInterface::ExternalModel<Does<Op, kind>, Op> {
  VariableAccesses getVariableAccesses(Operation *op) const {
    if (kind == VariableAccess::Assign || kind == VariableAccess::Destroy)
      return {{kind, op->getOperand(0), op->getNumOperands() > 1 ? op->getOperand(1) : nullptr}};
    VariableAccesses accesses;
    for (auto [handle, result] : llvm::zip(op->getOperands(), op->getResults()))
      accesses.push_back({kind, handle, result});
    return accesses;
  }
};

template <VariableAccess::Kind kind, typename... Ops>
void attach(MLIRContext &context) {
  (Ops::template attachInterface<Does<Ops, kind>>(context), ...);
}

} // namespace

void attachVariableAccesses(MLIRContext &context) {
  // DisableCopyOnRead has no result, so it reads nothing.
  attach<VariableAccess::Read, TF::ReadVariableOp, TF::_ReadVariablesOp, TF::DisableCopyOnReadOp>(
      context);
  attach<VariableAccess::Assign, TF::AssignVariableOp>(context);
  attach<VariableAccess::Shape, TF::VariableShapeOp>(context);
  attach<VariableAccess::HasValue, TF::VarIsInitializedOp>(context);
  attach<VariableAccess::Destroy, TF::DestroyResourceOp>(context);
}

} // namespace mlir::tfx
