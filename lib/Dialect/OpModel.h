#ifndef TFX_LIB_DIALECT_OPMODEL_H
#define TFX_LIB_DIALECT_OPMODEL_H

#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"

namespace mlir::tfx {

/// Wraps the model that ODS generates for an op, which drops in silence the keys of `<{...}>` that
/// it does not declare. They become ordinary attributes instead.
///
/// MLIR's parser sets properties without access to the op. So the keys wait in a slot after the
/// declared properties, until the verifier, which the parser runs, moves them.
class KeepingOpModel : public OperationName::Impl {
public:
  explicit KeepingOpModel(std::unique_ptr<Impl> generated);

  LogicalResult verifyInvariants(Operation *op) override;
  std::optional<Attribute> getInherentAttr(Operation *op, StringRef name) override;
  void setInherentAttr(Operation *op, StringAttr name, Attribute value) override;
  int getOpPropertyByteSize() override;
  void initProperties(OperationName name, OpaqueProperties storage, OpaqueProperties init) override;
  LogicalResult setPropertiesFromAttr(OperationName name, OpaqueProperties storage, Attribute attr,
                                      function_ref<InFlightDiagnostic()> emitError) override;

  LogicalResult foldHook(Operation *op, ArrayRef<Attribute> operands,
                         SmallVectorImpl<OpFoldResult> &results) override {
    return ods->foldHook(op, operands, results);
  }
  void getCanonicalizationPatterns(RewritePatternSet &patterns, MLIRContext *context) override {
    ods->getCanonicalizationPatterns(patterns, context);
  }
  bool hasTrait(TypeID id) override { return ods->hasTrait(id); }
  OperationName::ParseAssemblyFn getParseAssemblyFn() override { return ods->getParseAssemblyFn(); }
  void populateDefaultAttrs(const OperationName &name, NamedAttrList &attrs) override {
    ods->populateDefaultAttrs(name, attrs);
  }
  void printAssembly(Operation *op, OpAsmPrinter &printer, StringRef dialect) override {
    ods->printAssembly(op, printer, dialect);
  }
  LogicalResult verifyRegionInvariants(Operation *op) override {
    return ods->verifyRegionInvariants(op);
  }
  void populateInherentAttrs(Operation *op, NamedAttrList &attrs) override {
    ods->populateInherentAttrs(op, attrs);
  }
  LogicalResult verifyInherentAttrs(OperationName name, NamedAttrList &attrs,
                                    function_ref<InFlightDiagnostic()> emitError) override {
    return ods->verifyInherentAttrs(name, attrs, emitError);
  }
  void deleteProperties(OpaqueProperties storage) override { ods->deleteProperties(storage); }
  void populateDefaultProperties(OperationName name, OpaqueProperties storage) override {
    ods->populateDefaultProperties(name, storage);
  }
  Attribute getPropertiesAsAttr(Operation *op) override { return ods->getPropertiesAsAttr(op); }
  void copyProperties(OpaqueProperties lhs, OpaqueProperties rhs) override {
    ods->copyProperties(lhs, rhs);
  }
  bool compareProperties(OpaqueProperties lhs, OpaqueProperties rhs) override {
    return ods->compareProperties(lhs, rhs);
  }
  llvm::hash_code hashProperties(OpaqueProperties storage) override {
    return ods->hashProperties(storage);
  }

private:
  DictionaryAttr &waiting(OpaqueProperties storage) const;
  void addWaiting(OpaqueProperties storage, NamedAttribute attribute) const;

  std::unique_ptr<Impl> ods;
  /// The size of the declared properties, rounded up; zero if there are none.
  int slotOffset;
};

/// Takes the place of `Dialect::addOperations`.
template <typename Model, typename... Ops>
void addOps(Dialect *dialect) {
  (RegisteredOperationName::insert(
       std::make_unique<Model>(std::make_unique<RegisteredOperationName::Model<Ops>>(dialect)),
       Ops::getAttributeNames()),
   ...);
}

} // namespace mlir::tfx

#endif // TFX_LIB_DIALECT_OPMODEL_H
