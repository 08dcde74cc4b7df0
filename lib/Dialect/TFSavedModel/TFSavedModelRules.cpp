// The rules on `tf_saved_model.*` attributes. A module's attributes are verified before its
// content, so nothing here may assume that the ops it looks at are valid.

#include "tfx/Dialect/TFL.h"
#include "tfx/Dialect/TFSavedModel.h"

namespace mlir::tf_saved_model {
namespace {

constexpr llvm::StringLiteral kUnderConstruction = "tf_saved_model.under_construction";

bool inSavedModel(Operation *op) {
  auto module = dyn_cast_or_null<ModuleOp>(op->getParentOp());
  return module && hasSemantics(module);
}

Attribute getEntry(ArrayAttr dictionaries, size_t index, StringRef name) {
  if (!dictionaries || index >= dictionaries.size())
    return {};
  auto dictionary = dyn_cast<DictionaryAttr>(dictionaries[index]);
  return dictionary ? dictionary.get(name) : nullptr;
}

FunctionType getTypeIfAny(func::FuncOp function) {
  TypeAttr type = function.getProperties().function_type;
  return type ? dyn_cast<FunctionType>(type.getValue()) : nullptr;
}

LogicalResult verifyIndexPath(Operation *op, Attribute value) {
  auto path = dyn_cast<ArrayAttr>(value);
  if (path && llvm::all_of(path, [](Attribute step) {
        auto index = dyn_cast<IntegerAttr>(step);
        return isa<StringAttr>(step) || (index && index.getValue().getBitWidth() == 64);
      }))
    return success();
  return op->emitError() << kIndexPath << " must be an array of strings and 64-bit integers";
}

LogicalResult verifyBinding(Operation *function, Type type, FlatSymbolRefAttr name,
                            Operation *target) {
  Type expected;
  if (auto tensor = dyn_cast_or_null<GlobalTensorOp>(target)) {
    // A tensor without a proper type reports that itself.
    TypeAttr declared = tensor.getProperties().type;
    expected = declared && isa<TensorType>(declared.getValue()) ? tensor.getHandleType() : type;
  } else if (isa_and_nonnull<AssetOp>(target)) {
    expected = RankedTensorType::get({}, tf_type::StringType::get(type.getContext()));
  } else {
    return function->emitError("binds ") << name << ", which is no global tensor or asset";
  }
  if (type != expected)
    return function->emitError("binds ") << name << " as " << type << " instead of " << expected;
  return success();
}

LogicalResult verifyExportedFunction(func::FuncOp function, FunctionType type) {
  bool underConstruction = function->getParentOp()->hasAttr(kUnderConstruction);
  bool afterBoundInput = false;
  for (unsigned index = 0; index < type.getNumInputs(); ++index) {
    auto has = [&](StringRef name) { return !!getEntry(function.getArgAttrsAttr(), index, name); };
    if (has(kBoundInput))
      afterBoundInput = true;
    else if (has(kIndexPath) && afterBoundInput)
      return function.emitError("argument #") << index << " must come before the bound inputs";
    else if (!has(kIndexPath) && !(underConstruction && has("tf.resource_name")))
      return function.emitError("argument #")
             << index << " needs " << kIndexPath << " or " << kBoundInput;
  }
  for (unsigned index = 0; index < type.getNumResults(); ++index)
    if (!getEntry(function.getResAttrsAttr(), index, kIndexPath))
      return function.emitError("result #") << index << " needs " << kIndexPath;
  return success();
}

/// The rules that span a module. One table of symbols serves all, which keeps them linear.
class ModuleRules {
public:
  explicit ModuleRules(ModuleOp module) : module(module) {}

  LogicalResult verify() {
    for (Operation &op : module->getRegion(0).getOps())
      if (failed(declare(&op)))
        return failure();
    for (auto function : module->getRegion(0).getOps<func::FuncOp>())
      if (FunctionType type = getTypeIfAny(function);
          type && failed(verifyFunction(function, type)))
        return failure();
    return verifyNoInternalCalls();
  }

private:
  LogicalResult claim(Attribute key, Operation *op, StringRef what) {
    auto [first, isNew] = claims.try_emplace({what, key}, op);
    if (isNew)
      return success();
    InFlightDiagnostic error = op->emitError("repeats the ") << what << " " << key;
    error.attachNote(first->second->getLoc()) << "it is first used here";
    return error;
  }

  LogicalResult declare(Operation *op) {
    if (auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()))
      symbols.try_emplace(name, op);
    for (Attribute name : getExportedNames(op))
      if (failed(claim(name, op, "exported name")))
        return failure();
    if (Attribute type = op->getAttr(kInitializerType))
      return claim(type, op, "initializer type");
    if (isa<SessionInitializerOp>(op))
      return claim(op->getName().getIdentifier(), op, "op");
    return success();
  }

  LogicalResult verifyFunction(func::FuncOp function, FunctionType type) {
    StringAttr visibility = function.getSymVisibilityAttr();
    bool exported = isExported(function);
    if (Attribute names = function->getAttr(kExportedNames); names && !isa<ArrayAttr>(names))
      return function.emitError() << kExportedNames << " must be a list of strings";
    if (exported != (!visibility || visibility == "public"))
      return function.emitError(exported ? "an exported function must be public"
                                         : "a function without exported names must be private");
    DenseSet<Attribute> bound;
    for (auto [index, argumentType] : llvm::enumerate(type.getInputs())) {
      Attribute binding = getEntry(function.getArgAttrsAttr(), index, kBoundInput);
      if (!exported && (binding || getEntry(function.getArgAttrsAttr(), index, kIndexPath)))
        return function.emitError("only an exported function has index paths and bound inputs");
      auto name = dyn_cast_or_null<FlatSymbolRefAttr>(binding);
      if (!name)
        continue;
      if (!bound.insert(name).second && !module->hasAttr(kUnderConstruction))
        return function.emitError("binds ") << name << " twice";
      if (failed(verifyBinding(function, argumentType, name, symbols.lookup(name.getAttr()))))
        return failure();
    }
    for (unsigned index = 0; !exported && index < type.getNumResults(); ++index)
      if (getEntry(function.getResAttrsAttr(), index, kIndexPath))
        return function.emitError("only an exported function has index paths");
    return success();
  }

  LogicalResult verifyNoInternalCalls() {
    auto uses = SymbolTable::getSymbolUses(&module->getRegion(0));
    if (!uses)
      return module.emitError("a SavedModel cannot hold an op that may be an unknown symbol table");
    for (const SymbolTable::SymbolUse &use : *uses) {
      Operation *target = symbols.lookup(use.getSymbolRef().getRootReference());
      if (!isa_and_nonnull<func::FuncOp>(target) || !isExported(target) ||
          isa<SessionInitializerOp, TFL::CallOnceOp>(use.getUser()))
        continue;
      InFlightDiagnostic error = use.getUser()->emitError("refers to the exported function ")
                                 << use.getSymbolRef() << ", which only outside callers may use";
      error.attachNote(target->getLoc()) << "the function is defined here";
      return error;
    }
    return success();
  }

  ModuleOp module;
  DenseMap<StringAttr, Operation *> symbols;
  DenseMap<std::pair<StringRef, Attribute>, Operation *> claims;
};

} // namespace

LogicalResult TFSavedModelDialect::verifyOperationAttribute(Operation *op, NamedAttribute attr) {
  StringRef name = attr.getName();
  auto require = [&](bool holds, StringRef rule) -> LogicalResult {
    return holds ? success() : op->emitError() << name << " must be " << rule;
  };
  if (name == kUnderConstruction)
    return success();
  if (name == kSemantics) {
    if (failed(require(isa<ModuleOp>(op) && op->getNumRegions() == 1, "on a module")))
      return failure();
    return ModuleRules(cast<ModuleOp>(op)).verify();
  }
  if (name == kInitializerType) {
    auto type = dyn_cast<StringAttr>(attr.getValue());
    return require(isa<func::FuncOp>(op) && type && (type == "restore_op" || type == "init_op"),
                   R"("restore_op" or "init_op", on a function)");
  }
  if (name != kExportedNames)
    return op->emitError("unknown attribute ") << name;

  auto names = dyn_cast<ArrayAttr>(attr.getValue());
  if (failed(
          require(names && llvm::all_of(names, llvm::IsaPred<StringAttr>), "a list of strings")) ||
      failed(require(isa<func::FuncOp, GlobalTensorOp>(op) && inSavedModel(op),
                     "on a function or global tensor of a module with tf_saved_model.semantics")))
    return failure();
  auto function = dyn_cast<func::FuncOp>(op);
  FunctionType type = function ? getTypeIfAny(function) : nullptr;
  return type ? verifyExportedFunction(function, type) : success();
}

LogicalResult TFSavedModelDialect::verifyRegionArgAttribute(Operation *op, unsigned, unsigned index,
                                                            NamedAttribute attr) {
  if (attr.getName() == kIndexPath)
    return verifyIndexPath(op, attr.getValue());
  if (attr.getName() != kBoundInput)
    return op->emitError("unknown argument attribute ") << attr.getName().getValue();
  auto name = dyn_cast<FlatSymbolRefAttr>(attr.getValue());
  if (!name)
    return op->emitError() << kBoundInput << " must be a symbol";
  // In a SavedModel, ModuleRules has checked the binding.
  auto function = dyn_cast<func::FuncOp>(op);
  if (!function || inSavedModel(op))
    return success();
  return verifyBinding(op, function.getArgumentTypes()[index], name,
                       SymbolTable::lookupNearestSymbolFrom(op, name));
}

LogicalResult TFSavedModelDialect::verifyRegionResultAttribute(Operation *op, unsigned, unsigned,
                                                               NamedAttribute attr) {
  if (attr.getName() == kIndexPath)
    return verifyIndexPath(op, attr.getValue());
  return op->emitError("unknown result attribute ") << attr.getName().getValue();
}

} // namespace mlir::tf_saved_model
