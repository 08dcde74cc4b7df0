#include "OpModel.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"

namespace mlir::tfx {
namespace {

/// Bytecode asks every op with property storage to write it, and the slot is such storage.
struct NoBytecodeProperties : BytecodeOpInterface::FallbackModel<NoBytecodeProperties> {
  static LogicalResult readProperties(DialectBytecodeReader &, OperationState &) {
    return success();
  }
  void writeProperties(Operation *, DialectBytecodeWriter &) const {}
};

} // namespace

KeepingOpModel::KeepingOpModel(std::unique_ptr<Impl> generated)
    : Impl(generated->getName(), generated->getDialect(), generated->getTypeID(),
           std::move(generated->getInterfaceMap())),
      ods(std::move(generated)),
      slotOffset(static_cast<int>(llvm::alignTo(ods->getOpPropertyByteSize(), sizeof(Attribute)))) {
  if (slotOffset == 0)
    interfaceMap.insertModels<NoBytecodeProperties>();
}

DictionaryAttr &KeepingOpModel::waiting(OpaqueProperties storage) const {
  return *reinterpret_cast<DictionaryAttr *>(storage.as<char *>() + slotOffset);
}

void KeepingOpModel::addWaiting(OpaqueProperties storage, NamedAttribute attribute) const {
  NamedAttrList attributes(waiting(storage));
  attributes.set(attribute.getName(), attribute.getValue());
  waiting(storage) = attributes.getDictionary(name.getContext());
}

int KeepingOpModel::getOpPropertyByteSize() {
  return slotOffset + static_cast<int>(sizeof(DictionaryAttr));
}

void KeepingOpModel::initProperties(OperationName opName, OpaqueProperties storage,
                                    OpaqueProperties init) {
  ods->initProperties(opName, storage, init);
  new (&waiting(storage)) DictionaryAttr();
}

std::optional<Attribute> KeepingOpModel::getInherentAttr(Operation *op, StringRef attrName) {
  return slotOffset ? ods->getInherentAttr(op, attrName) : std::nullopt;
}

void KeepingOpModel::setInherentAttr(Operation *op, StringAttr attrName, Attribute value) {
  ods->setInherentAttr(op, attrName, value);
  // ODS also drops a value of the wrong kind. Leave that for the verifier to report.
  if (value && ods->getInherentAttr(op, attrName) != value)
    addWaiting(op->getPropertiesStorage(), {attrName, value});
}

LogicalResult KeepingOpModel::setPropertiesFromAttr(OperationName opName, OpaqueProperties storage,
                                                    Attribute attr,
                                                    function_ref<InFlightDiagnostic()> emitError) {
  auto dictionary = dyn_cast_or_null<DictionaryAttr>(attr);
  if ((slotOffset || !dictionary) &&
      failed(ods->setPropertiesFromAttr(opName, storage, attr, emitError)))
    return failure();
  // Builders pass no `emitError`. Their storage has no slot, and they keep the other keys anyway.
  if (!emitError)
    return success();
  for (NamedAttribute entry : dictionary)
    if (!slotOffset || !llvm::is_contained(attributeNames, entry.getName()))
      addWaiting(storage, entry);
  return success();
}

LogicalResult KeepingOpModel::verifyInvariants(Operation *op) {
  if (DictionaryAttr &slot = waiting(op->getPropertiesStorage())) {
    NamedAttrList attributes(std::exchange(slot, nullptr));
    for (NamedAttribute entry : attributes) {
      if (getInherentAttr(op, entry.getName()))
        return op->emitOpError("attribute ")
               << entry.getName() << " cannot be " << entry.getValue();
      Attribute other = op->getDiscardableAttr(entry.getName());
      if (other && other != entry.getValue())
        return op->emitOpError("has two values for attribute ") << entry.getName();
      op->setDiscardableAttr(entry.getName(), entry.getValue());
    }
  }
  return ods->verifyInvariants(op);
}

} // namespace mlir::tfx
