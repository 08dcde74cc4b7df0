// How control and values go through WhileRegion.

#include "tfx/Dialect/TF.h"

namespace mlir::TF {

bool WhileRegionOp::areTypesCompatible(Type lhs, Type rhs) {
  return getShapeInvariant()
             ? tf_type::getPlainElementType(lhs) == tf_type::getPlainElementType(rhs)
             : tf_type::areCastCompatible(lhs, rhs);
}

OperandRange WhileRegionOp::getEntrySuccessorOperands(RegionSuccessor) { return getInput(); }

// If `cond` yields only the condition, the loop's values pass it by.
void WhileRegionOp::getSuccessorRegions(RegionBranchPoint point,
                                        SmallVectorImpl<RegionSuccessor> &successors) {
  Operation *condition = &getCond().front().back();
  bool isAtCondition = point.getTerminatorPredecessorOrNull() == condition;
  bool condForwards = condition->getNumOperands() > 1;
  if (!isAtCondition)
    successors.emplace_back(&getCond(), getCond().getArguments());
  if (isAtCondition == condForwards) {
    successors.emplace_back(&getBody(), getBody().getArguments());
    successors.emplace_back(*this, getResults());
  } else if (isAtCondition) {
    successors.emplace_back(&getBody());
    successors.emplace_back(*this, getResults().take_front(0));
  }
}

LogicalResult WhileRegionOp::verifyRegions() {
  if (getCond().front().back().getNumOperands() == 0)
    return emitOpError("needs `cond` to yield a condition");
  return tfx::verifyFlowCounts(*this);
}

MutableOperandRange YieldOp::getMutableSuccessorOperands(RegionSuccessor) {
  auto loop = dyn_cast<WhileRegionOp>((*this)->getParentOp());
  bool hasCondition = loop && (*this)->getParentRegion() == &loop.getCond() && getNumOperands() > 0;
  return {*this, hasCondition, getNumOperands() - hasCondition};
}

} // namespace mlir::TF
