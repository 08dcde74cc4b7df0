// `tf.Const`, and how ops keep their placement when MLIR merges, moves and remakes them.

#include "Rules.h"
#include "mlir/IR/Matchers.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFDevice.h"

namespace mlir::TF {

constexpr llvm::StringLiteral kValue = "value";

SmallVector<NamedAttribute, 1> getPlacement(Operation *op) {
  static constexpr std::array<StringRef, 6> kNames = {"device",
                                                      "_XlaSharding",
                                                      "_replication_info",
                                                      "_tpu_replicate",
                                                      "_xla_compile_device_type",
                                                      "_xla_outside_compilation"};
  return llvm::filter_to_vector<1>(op->getRawDictionaryAttrs(), [](NamedAttribute attr) {
    auto text = dyn_cast<StringAttr>(attr.getValue());
    return llvm::is_contained(kNames, attr.getName().getValue()) &&
           (attr.getName() != "device" || !text || !text.empty());
  });
}

void inheritPlacement(Operation *op, Operation *outer) {
  if (!isa_and_nonnull<TFDialect>(op->getDialect()) || isa<YieldOp>(op) ||
      op->getParentOfType<tf_device::LaunchOp>() != outer->getParentOfType<tf_device::LaunchOp>())
    return;
  NamedAttrList own(getPlacement(op));
  for (NamedAttribute attr : getPlacement(outer))
    if (!own.get(attr.getName()) && attr.getName() != "_XlaSharding")
      op->setDiscardableAttr(attr.getName(), attr.getValue());
}

Attribute placeLike(Operation *op, ElementsAttr value) {
  NamedAttrList placement(getPlacement(op));
  if (placement.empty())
    return value;
  placement.set(kValue, value);
  return placement.getDictionary(op->getContext());
}

ElementsAttr getFoldedTensor(Attribute folded) {
  auto placed = dyn_cast_or_null<DictionaryAttr>(folded);
  return dyn_cast_or_null<ElementsAttr>(placed ? placed.get(kValue) : folded);
}

ElementsAttr getConstantTensor(Value value) {
  Attribute folded;
  return matchPattern(value, m_Constant(&folded)) ? getFoldedTensor(folded) : nullptr;
}

OpFoldResult ConstOp::fold(FoldAdaptor) { return placeLike(*this, getValue()); }

Operation *TFDialect::materializeConstant(OpBuilder &builder, Attribute folded, Type type,
                                          Location loc) {
  ElementsAttr value = getFoldedTensor(folded);
  if (!value || !tf_type::areCastCompatible(value.getType(), type))
    return nullptr;
  NamedAttrList attrs(dyn_cast<DictionaryAttr>(folded));
  attrs.set(kValue, value);
  return ConstOp::create(builder, loc, type, ValueRange(), attrs.getAttrs());
}

LogicalResult ConstOp::verify() {
  if (!tf_type::areCompatible(getValue().getType(), getType()))
    return emitOpError("has type ")
           << getType() << ", but a value of type " << getValue().getType();
  return success();
}

void ConstOp::getAsmResultNames(OpAsmSetValueNameFn name) { name(*this, "cst"); }

} // namespace mlir::TF
