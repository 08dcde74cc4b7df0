#ifndef TFX_DIALECT_OPMODEL_H
#define TFX_DIALECT_OPMODEL_H

#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"

namespace mlir::tfx {

/// Passes every hook on to another model of the same op, such as the one that ODS generates.
class ForwardingOpModel : public OperationName::Impl {
public:
  using EmitError = function_ref<InFlightDiagnostic()>;

  explicit ForwardingOpModel(std::unique_ptr<Impl> model)
      : Impl(model->getName(), model->getDialect(), model->getTypeID(),
             std::move(model->getInterfaceMap())),
        inner(std::move(model)) {}

  LogicalResult verifyInvariants(Operation *op) override { return inner->verifyInvariants(op); }
  std::optional<Attribute> getInherentAttr(Operation *op, StringRef key) override {
    return inner->getInherentAttr(op, key);
  }
  void setInherentAttr(Operation *op, StringAttr key, Attribute value) override {
    inner->setInherentAttr(op, key, value);
  }
  int getOpPropertyByteSize() override { return inner->getOpPropertyByteSize(); }
  void initProperties(OperationName op, OpaqueProperties storage, OpaqueProperties init) override {
    inner->initProperties(op, storage, init);
  }
  LogicalResult setPropertiesFromAttr(OperationName op, OpaqueProperties storage, Attribute attr,
                                      EmitError emitError) override {
    return inner->setPropertiesFromAttr(op, storage, attr, emitError);
  }
  LogicalResult foldHook(Operation *op, ArrayRef<Attribute> operands,
                         SmallVectorImpl<OpFoldResult> &results) override {
    return inner->foldHook(op, operands, results);
  }
  void getCanonicalizationPatterns(RewritePatternSet &patterns, MLIRContext *context) override {
    inner->getCanonicalizationPatterns(patterns, context);
  }
  bool hasTrait(TypeID id) override { return inner->hasTrait(id); }
  OperationName::ParseAssemblyFn getParseAssemblyFn() override {
    return inner->getParseAssemblyFn();
  }
  void populateDefaultAttrs(const OperationName &name, NamedAttrList &attrs) override {
    inner->populateDefaultAttrs(name, attrs);
  }
  void printAssembly(Operation *op, OpAsmPrinter &printer, StringRef dialect) override {
    inner->printAssembly(op, printer, dialect);
  }
  LogicalResult verifyRegionInvariants(Operation *op) override {
    return inner->verifyRegionInvariants(op);
  }
  void populateInherentAttrs(Operation *op, NamedAttrList &attrs) override {
    inner->populateInherentAttrs(op, attrs);
  }
  LogicalResult verifyInherentAttrs(OperationName name, NamedAttrList &attrs,
                                    EmitError emitError) override {
    return inner->verifyInherentAttrs(name, attrs, emitError);
  }
  void deleteProperties(OpaqueProperties storage) override { inner->deleteProperties(storage); }
  void populateDefaultProperties(OperationName name, OpaqueProperties storage) override {
    inner->populateDefaultProperties(name, storage);
  }
  Attribute getPropertiesAsAttr(Operation *op) override { return inner->getPropertiesAsAttr(op); }
  void copyProperties(OpaqueProperties lhs, OpaqueProperties rhs) override {
    inner->copyProperties(lhs, rhs);
  }
  bool compareProperties(OpaqueProperties lhs, OpaqueProperties rhs) override {
    return inner->compareProperties(lhs, rhs);
  }
  llvm::hash_code hashProperties(OpaqueProperties storage) override {
    return inner->hashProperties(storage);
  }

protected:
  std::unique_ptr<Impl> inner;
};

/// Registers an op. UndeclaredProperties.cpp says how that differs from MLIR's way.
void addOp(std::unique_ptr<OperationName::Impl> model, ArrayRef<StringRef> attributeNames);

/// Makes attributes of the keys of `<{...}>` that `op` does not declare, as verifying it does.
void settleProperties(Operation *op);

/// A mark on an op of our dialects, which says that what it claims of itself was found true. No
/// file can hold it, and a copy of the op lacks it.
void setVetted(Operation *op);
bool isVetted(Operation *op);

/// Takes the place of `Dialect::addOperations`.
template <typename... Ops>
void addOps(Dialect *dialect) {
  (addOp(std::make_unique<RegisteredOperationName::Model<Ops>>(dialect), Ops::getAttributeNames()),
   ...);
}

} // namespace mlir::tfx

#endif // TFX_DIALECT_OPMODEL_H
