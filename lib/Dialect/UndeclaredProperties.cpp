// ODS drops in silence the keys of `<{...}>` that an op does not declare, and a declared attribute
// of the wrong kind. Here they wait in one more word of the op's storage, since MLIR does not pass
// the op itself when it sets properties. The verifier, or else the first pass, settles them.
// That word also has the mark of a vetted op, since ODS would print any property.

#include "Bytecode/Bytecode.h"
#include "tfx/Dialect/OpModel.h"

namespace mlir::tfx {
namespace {

/// The keys that wait, and whether the op is vetted.
using ExtraWord = llvm::PointerIntPair<Attribute, 1, bool>;

class KeepingOpModel : public ForwardingOpModel {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(KeepingOpModel)

  explicit KeepingOpModel(std::unique_ptr<Impl> model)
      : ForwardingOpModel(std::move(model)),
        declaredBytes(llvm::alignTo(inner->getOpPropertyByteSize(), sizeof(Attribute))) {
    // ODS gives an op with properties a model that stores them by position.
    interfaceMap.insertModels<PropertiesByName>();
    *interfaceMap.lookup<BytecodeOpInterface>() = PropertiesByName();
  }

  int getOpPropertyByteSize() override { return declaredBytes + sizeof(ExtraWord); }

  void initProperties(OperationName op, OpaqueProperties storage, OpaqueProperties init) override {
    inner->initProperties(op, storage, init);
    new (&extra(storage)) ExtraWord();
  }

  LogicalResult setPropertiesFromAttr(OperationName opName, OpaqueProperties storage,
                                      Attribute attr, EmitError emitError) override {
    auto dictionary = dyn_cast_or_null<DictionaryAttr>(attr);
    if ((declaredBytes || !dictionary) &&
        failed(inner->setPropertiesFromAttr(opName, storage, attr, emitError)))
      return failure();
    // A builder passes no `emitError`, and storage of its own. It keeps the other keys anyway.
    if (emitError || !declaredBytes)
      for (NamedAttribute entry : dictionary)
        if (!declaredBytes || !isDeclared(entry.getName()))
          wait(storage, entry);
    return success();
  }

  std::optional<Attribute> getInherentAttr(Operation *op, StringRef key) override {
    return declaredBytes ? inner->getInherentAttr(op, key) : std::nullopt;
  }

  void setInherentAttr(Operation *op, StringAttr key, Attribute value) override {
    inner->setInherentAttr(op, key, value);
    if (value && !inner->getInherentAttr(op, key).value_or(Attribute()))
      wait(op->getPropertiesStorage(), {key, value});
  }

  /// An op that nothing has verified is printed as it was read.
  Attribute getPropertiesAsAttr(Operation *op) override {
    Attribute declared = inner->getPropertiesAsAttr(op);
    DictionaryAttr others = waiting(op->getPropertiesStorage());
    if (!others)
      return declared;
    NamedAttrList all(cast_or_null<DictionaryAttr>(declared));
    all.append(others.getValue());
    return all.getDictionary(op->getContext());
  }

  bool hasTrait(TypeID id) override {
    return id == TypeID::get<KeepingOpModel>() || inner->hasTrait(id);
  }

  LogicalResult verifyInvariants(Operation *op) override {
    return failed(settle(op)) ? failure() : inner->verifyInvariants(op);
  }

  LogicalResult settle(Operation *op) {
    DictionaryAttr others = waiting(op->getPropertiesStorage());
    extra(op->getPropertiesStorage()).setPointer(nullptr);
    for (auto entry : others ? others.getValue() : ArrayRef<NamedAttribute>()) {
      if (getInherentAttr(op, entry.getName()))
        return op->emitOpError("attribute ")
               << entry.getName() << " cannot be " << entry.getValue();
      Attribute other = op->getDiscardableAttr(entry.getName());
      if (other && other != entry.getValue())
        return op->emitOpError("has two values for attribute ") << entry.getName();
      op->setDiscardableAttr(entry.getName(), entry.getValue());
    }
    return success();
  }

  ExtraWord &extra(OpaqueProperties storage) const {
    return *reinterpret_cast<ExtraWord *>(storage.as<char *>() + declaredBytes);
  }

private:
  /// ODS leaves the segment sizes of results out of its list of names.
  bool isDeclared(StringAttr key) {
    return llvm::is_contained(attributeNames, key) ||
           (key == "resultSegmentSizes" &&
            hasTrait(TypeID::get<OpTrait::AttrSizedResultSegments>()));
  }

  DictionaryAttr waiting(OpaqueProperties storage) const {
    return cast_or_null<DictionaryAttr>(extra(storage).getPointer());
  }

  void wait(OpaqueProperties storage, NamedAttribute entry) const {
    NamedAttrList all(waiting(storage));
    all.set(entry.getName(), entry.getValue());
    extra(storage).setPointer(all.getDictionary(name.getContext()));
  }

  size_t declaredBytes;
};

KeepingOpModel *findKeepingModel(Operation *op) {
  return op->getName().hasTrait(TypeID::get<KeepingOpModel>())
             ? static_cast<KeepingOpModel *>(op->getName().getAsOpaquePointer())
             : nullptr;
}

} // namespace

void addOp(std::unique_ptr<OperationName::Impl> model, ArrayRef<StringRef> attributeNames) {
  RegisteredOperationName::insert(std::make_unique<KeepingOpModel>(std::move(model)),
                                  attributeNames);
}

void settleProperties(Operation *op) {
  if (KeepingOpModel *model = findKeepingModel(op))
    (void)model->settle(op);
}

void setVetted(Operation *op) {
  if (KeepingOpModel *model = findKeepingModel(op))
    model->extra(op->getPropertiesStorage()).setInt(true);
}

bool isVetted(Operation *op) {
  KeepingOpModel *model = findKeepingModel(op);
  return model && model->extra(op->getPropertiesStorage()).getInt();
}

} // namespace mlir::tfx
