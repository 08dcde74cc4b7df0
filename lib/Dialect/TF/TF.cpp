#include "tfx/Dialect/TF.h"

#include "Dialect/OpModel.h"
#include "tfx/Dialect/VariableAccess.h"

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
  addGeneratedOps();
  addFunctionUserOps();
  tfx::attachVariableAccesses(*getContext());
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
      return;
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
