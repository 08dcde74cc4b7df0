// ODS drops in silence the keys of `<{...}>` that an op does not declare. Here they become ordinary
// attributes, as soon as the op is read.

#include "Bytecode/Bytecode.h"
#include "OpModel.h"

namespace mlir::tfx {
namespace {

/// MLIR passes the hook only the storage, which follows its op and any list of operands.
Operation *getOwner(OperationName name, OpaqueProperties storage) {
  char *start = storage.as<char *>() - sizeof(Operation);
  if (reinterpret_cast<Operation *>(start)->getName() != name)
    start -= sizeof(detail::OperandStorage);
  auto *op = reinterpret_cast<Operation *>(start);
  assert(op->getPropertiesStorage().as<void *>() == storage.as<void *>() && "layout has changed");
  return op;
}

class KeepingOpModel : public ForwardingOpModel {
public:
  explicit KeepingOpModel(std::unique_ptr<Impl> model)
      : ForwardingOpModel(std::move(model)),
        declaredBytes(llvm::alignTo(inner->getOpPropertyByteSize(), sizeof(Attribute))) {
    // ODS gives an op with properties a model that stores them by position.
    interfaceMap.insertModels<PropertiesByName>();
    *interfaceMap.lookup<BytecodeOpInterface>() = PropertiesByName();
  }

  LogicalResult setPropertiesFromAttr(OperationName opName, OpaqueProperties storage,
                                      Attribute attr, EmitError emitError) override {
    auto dictionary = dyn_cast_or_null<DictionaryAttr>(attr);
    if ((declaredBytes || !dictionary) &&
        failed(inner->setPropertiesFromAttr(opName, storage, attr, emitError)))
      return failure();
    // A builder passes no `emitError`, and storage of its own. It keeps the other keys anyway.
    if (declaredBytes && !emitError)
      return success();
    Operation *op = getOwner(opName, storage);
    for (NamedAttribute entry : dictionary) {
      if (declaredBytes && llvm::is_contained(attributeNames, entry.getName()))
        continue;
      Attribute other = op->getDiscardableAttr(entry.getName());
      if (other && other != entry.getValue() && emitError)
        return emitError() << "it has two values for attribute " << entry.getName();
      op->setDiscardableAttr(entry.getName(), entry.getValue());
    }
    return success();
  }

  // ODS also drops a declared attribute of the wrong kind. One more word of storage remembers it
  // for the verifier.
  int getOpPropertyByteSize() override { return declaredBytes + sizeof(DictionaryAttr); }

  void initProperties(OperationName op, OpaqueProperties storage, OpaqueProperties init) override {
    inner->initProperties(op, storage, init);
    new (&dropped(storage)) DictionaryAttr();
  }

  std::optional<Attribute> getInherentAttr(Operation *op, StringRef key) override {
    return declaredBytes ? inner->getInherentAttr(op, key) : std::nullopt;
  }

  void setInherentAttr(Operation *op, StringAttr key, Attribute value) override {
    inner->setInherentAttr(op, key, value);
    if (value && !inner->getInherentAttr(op, key).value_or(Attribute()))
      dropped(op->getPropertiesStorage()) =
          DictionaryAttr::get(op->getContext(), NamedAttribute(key, value));
  }

  LogicalResult verifyInvariants(Operation *op) override {
    if (DictionaryAttr wrong = dropped(op->getPropertiesStorage()))
      return op->emitOpError("attribute ")
             << wrong.begin()->getName() << " cannot be " << wrong.begin()->getValue();
    return inner->verifyInvariants(op);
  }

private:
  DictionaryAttr &dropped(OpaqueProperties storage) const {
    return *reinterpret_cast<DictionaryAttr *>(storage.as<char *>() + declaredBytes);
  }

  size_t declaredBytes;
};

} // namespace

void addOp(std::unique_ptr<OperationName::Impl> model, ArrayRef<StringRef> attributeNames) {
  RegisteredOperationName::insert(std::make_unique<KeepingOpModel>(std::move(model)),
                                  attributeNames);
}

} // namespace mlir::tfx
