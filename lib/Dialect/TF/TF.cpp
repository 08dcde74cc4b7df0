#include "tfx/Dialect/TF.h"

#include "tfx/Dialect/OpModel.h"

#include "tfx/Dialect/TFBase.dialect.cpp.inc"
#define GET_OP_CLASSES
#include "tfx/Dialect/TFOps.op.cpp.inc"

namespace mlir::TF {

void TFDialect::initialize() {
  allowUnknownOperations();
  tfx::addOps<
#define GET_OP_LIST
#include "tfx/Dialect/TFOps.op.cpp.inc"
      >(this);
  addRegistryOps();
}

// Each handle goes with one result, or else with the operand after it, if there is one.
tfx::VariableAccesses listAccesses(Operation *op, tfx::VariableAccess::Kind kind) {
  if (kind == tfx::VariableAccess::Assign || kind == tfx::VariableAccess::Destroy)
    return {{kind, op->getOperand(0), op->getNumOperands() > 1 ? op->getOperand(1) : nullptr}};
  tfx::VariableAccesses accesses;
  for (auto [handle, result] : llvm::zip(op->getOperands(), op->getResults()))
    accesses.push_back({kind, handle, result});
  return accesses;
}

SmallVector<Value> pickValues(Operation *op, unsigned operandMask, unsigned resultMask) {
  SmallVector<Value> picked;
  for (; operandMask; operandMask &= operandMask - 1)
    picked.push_back(op->getOperand(llvm::countr_zero(operandMask)));
  for (; resultMask; resultMask &= resultMask - 1)
    picked.push_back(op->getResult(llvm::countr_zero(resultMask)));
  return picked;
}

void exposeSymbolProperties(Operation *root) {
  root->walk([](Operation *op) {
    if (op->isRegistered())
      return tfx::settleProperties(op);
    auto properties = dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
    if (!properties)
      return;
    NamedAttrList rest;
    for (NamedAttribute entry : properties) {
      auto isSymbol = [](SymbolRefAttr) { return WalkResult::interrupt(); };
      if (entry.getValue().walk(isSymbol).wasInterrupted() &&
          !op->getDiscardableAttr(entry.getName()))
        op->setDiscardableAttr(entry.getName(), entry.getValue());
      else
        rest.push_back(entry);
    }
    if (rest.getAttrs().size() != properties.size())
      *op->getPropertiesStorage().as<Attribute *>() =
          rest.empty() ? nullptr : rest.getDictionary(op->getContext());
  });
}

} // namespace mlir::TF
