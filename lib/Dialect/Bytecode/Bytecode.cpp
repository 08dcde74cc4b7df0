#include "Bytecode.h"

namespace mlir::tfx {
namespace {

/// Raise this, and add a migration, when an op or an attribute changes its name or its meaning.
constexpr uint64_t kVersion = 2;

struct Version : DialectVersion {
  uint64_t number = 0;
};

} // namespace

void VersionedBytecode::writeVersion(DialectBytecodeWriter &writer) const {
  writer.writeVarInt(kVersion);
}

std::unique_ptr<DialectVersion>
VersionedBytecode::readVersion(DialectBytecodeReader &reader) const {
  auto version = std::make_unique<Version>();
  if (failed(reader.readVarInt(version->number)))
    return nullptr;
  if (version->number <= kVersion)
    return version;
  reader.emitError("the bytecode has version ")
      << version->number << " of dialect " << getDialect()->getNamespace()
      << ", and this build reads up to version " << kVersion << "; use a newer release";
  return nullptr;
}

// A build that declares an op writes its dictionary even if that is empty, and TensorFlow refuses
// `<{}>` on an op that has no properties.
LogicalResult VersionedBytecode::upgradeFromVersion(Operation *root, const DialectVersion &) const {
  if (!getDialect()->allowsUnknownOperations())
    return success();
  Attribute empty = DictionaryAttr::get(getContext());
  root->walk([&](Operation *op) {
    if (!op->isRegistered() && op->getDialect() == getDialect() &&
        op->getPropertiesAsAttribute() == empty)
      (void)op->setPropertiesFromAttribute({}, nullptr);
  });
  return success();
}

LogicalResult PropertiesByName::readProperties(DialectBytecodeReader &reader,
                                               OperationState &state) {
  const DialectVersion *version =
      reader.getDialectVersion(state.name.getDialectNamespace()).value_or(nullptr);
  DictionaryAttr properties;
  if (failed(version && static_cast<const Version *>(version)->number == 1
                 ? readVersion1(reader, state.name, properties)
                 : reader.readAttribute(properties)))
    return failure();
  if (!state.name.isRegistered()) {
    // In version 1, an added op had the segment sizes of its results among its attributes too.
    if (Attribute sizes = properties.get("resultSegmentSizes"))
      if (state.attributes.get("resultSegmentSizes") == sizes)
        state.attributes.erase("resultSegmentSizes");
    state.propertiesAttr = properties;
    return success();
  }
  // The new op takes the attributes that it declares as its properties, and keeps the others.
  for (NamedAttribute entry : properties) {
    Attribute other = state.attributes.set(entry.getName(), entry.getValue());
    if (other && other != entry.getValue())
      return reader.emitError() << state.name << " has two values for attribute "
                                << entry.getName();
  }
  return success();
}

void PropertiesByName::writeProperties(Operation *op, DialectBytecodeWriter &writer) const {
  Attribute properties = op->getPropertiesAsAttribute();
  writer.writeAttribute(properties ? properties : DictionaryAttr::get(op->getContext()));
}

} // namespace mlir::tfx
