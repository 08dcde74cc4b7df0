#include "tfx/Dialect/TFSavedModel.h"

#include "mlir/IR/TypeUtilities.h"
#include "tfx/Dialect/OpModel.h"

#include "tfx/Dialect/TFSavedModel.dialect.cpp.inc"
#define GET_OP_CLASSES
#include "tfx/Dialect/TFSavedModel.op.cpp.inc"

namespace mlir::tf_saved_model {

void TFSavedModelDialect::initialize() {
  tfx::addOps<
#define GET_OP_LIST
#include "tfx/Dialect/TFSavedModel.op.cpp.inc"
      >(this);
}

TensorType GlobalTensorOp::getHandleType() {
  return RankedTensorType::get(
      {}, tf_type::ResourceType::get(getContext(), cast<TensorType>(getType())));
}

LogicalResult GlobalTensorOp::verify() {
  if (ElementsAttr value = getValueAttr();
      value && failed(verifyCompatibleShape(getType(), value.getType())))
    return emitOpError("has type ") << getType() << ", but a value of type " << value.getType();
  if (!getIsMutable() && !cast<TensorType>(getType()).hasStaticShape())
    return emitOpError("needs a static shape, or 'is_mutable'");
  return success();
}

LogicalResult SessionInitializerOp::verifySymbolUses(SymbolTableCollection &tables) {
  for (auto name : getInitializers().getAsRange<SymbolRefAttr>()) {
    auto function = tables.lookupNearestSymbolFrom<func::FuncOp>(*this, name);
    if (!function)
      return emitError("no session initializer function found with the name ") << name;
    if (function.getNumResults() != 0)
      return emitError("initializer ") << name << " must not return anything";
    if (getExportedNames(function).size() != 1)
      return emitError("initializer ") << name << " needs exactly one exported name";
  }
  return success();
}

ArrayRef<Attribute> getExportedNames(Operation *op) {
  auto names = op->getAttrOfType<ArrayAttr>(kExportedNames);
  return names ? names.getValue() : ArrayRef<Attribute>();
}

Operation *lookupBoundInput(func::FuncOp function, unsigned index, const SymbolTable &symbols) {
  auto name = function.getArgAttrOfType<FlatSymbolRefAttr>(index, kBoundInput);
  return name ? symbols.lookup(name.getAttr()) : nullptr;
}

SmallVector<func::FuncOp> getInitializers(ModuleOp module, const SymbolTable &symbols) {
  llvm::SetVector<func::FuncOp, SmallVector<func::FuncOp>> listed;
  for (auto initializer : module.getOps<SessionInitializerOp>())
    for (auto name : initializer.getInitializers().getAsRange<SymbolRefAttr>())
      if (auto function = symbols.lookup<func::FuncOp>(name.getRootReference()))
        listed.insert(function);
  SmallVector<func::FuncOp> functions;
  SmallVector<func::FuncOp> later;
  for (func::FuncOp function : listed) {
    auto type = function->getAttrOfType<StringAttr>(kInitializerType);
    (type && type == "restore_op" ? functions : later).push_back(function);
  }
  functions.append(later);
  return functions;
}

SmallVector<func::FuncOp> getSignatureFunctions(ModuleOp module) {
  SmallVector<func::FuncOp> initializers = getInitializers(module, SymbolTable(module));
  return llvm::filter_to_vector(module.getOps<func::FuncOp>(), [&](func::FuncOp function) {
    return isExported(function) && !llvm::is_contained(initializers, function);
  });
}

SmallVector<StringRef> getEntryNames(Operation *function, StringRef list) {
  SmallVector<StringRef> names;
  if (auto entry = function->getAttrOfType<DictionaryAttr>(kEntryFunction))
    if (auto text = entry.getAs<StringAttr>(list); text && !text.empty())
      text.getValue().split(names, ',');
  return names;
}

} // namespace mlir::tf_saved_model
