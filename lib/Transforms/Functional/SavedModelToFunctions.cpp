#include "EntryNames.h"
#include "Variables.h"
#include "mlir/IR/IRMapping.h"
#include "tfx/Dialect/TFGeneratedOps.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_SAVEDMODELTOFUNCTIONSPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_saved_model;
using promote::isHandle;

/// Emits the ops that give the variables their first values.
class InitialState {
public:
  InitialState(const SymbolTable &symbols, Block *block)
      : symbols(symbols), builder(OpBuilder::atBlockEnd(block)) {}

  /// Null if the value is not known.
  Value get(StringAttr name, Type type) {
    auto [entry, isNew] = values.try_emplace(name);
    if (auto tensor = symbols.lookup<GlobalTensorOp>(name);
        isNew && tensor && tensor.getValueAttr())
      entry->second = TF::ConstOp::create(builder, NameLoc::get(name), tensor.getValueAttr());
    Value value = entry->second;
    if (!value || value.getType() == type)
      return value;
    return TF::CastOp::create(builder, value.getLoc(), type, value, BoolAttr());
  }

  /// Follows the reads and assignments of an initializer. Its other resources do not matter.
  void replay(func::FuncOp initializer) {
    if (initializer.isExternal())
      return;
    for (auto [index, argument] : llvm::enumerate(initializer.getArguments()))
      if (auto bound = initializer.getArgAttrOfType<FlatSymbolRefAttr>(index, kBoundInput))
        names[argument] = bound.getAttr();
    for (Operation &op : initializer.front().without_terminator())
      replay(&op);
  }

private:
  void replay(Operation *op) {
    if (auto variable = dyn_cast<TF::VarHandleOp>(op)) {
      names[variable] = promote::getVariableName(variable);
    } else if (isa<TF::IdentityOp, TF::CastOp>(op) && isHandle(op->getResult(0))) {
      names[op->getResult(0)] = StringAttr(names.lookup(op->getOperand(0)));
    } else if (isa<TF::ReadVariableOp>(op)) {
      StringAttr name = names.lookup(op->getOperand(0));
      if (Value value = name ? get(name, op->getResult(0).getType()) : nullptr)
        mapping.map(op->getResult(0), value);
    } else if (auto assign = dyn_cast<TF::AssignVariableOp>(op)) {
      if (StringAttr name = names.lookup(assign.getResource()))
        values[name] = mapping.lookupOrNull<Value>(assign.getValue());
    } else {
      replayOther(op);
    }
  }

  void replayOther(Operation *op) {
    bool isKnown = true;
    op->walk([&](Operation *inner) {
      isKnown &= llvm::none_of(inner->getResults(), isHandle);
      for (Value operand : inner->getOperands()) {
        isKnown &=
            mapping.contains(operand) || op->isAncestor(operand.getParentBlock()->getParentOp());
        if (StringAttr name = names.lookup(operand); name && !isa<TF::VarIsInitializedOp>(inner))
          values[name] = nullptr;
      }
    });
    if (isKnown)
      builder.clone(*op, mapping);
  }

  const SymbolTable &symbols;
  OpBuilder builder;
  IRMapping mapping;
  DenseMap<Value, StringAttr> names;
  DenseMap<StringAttr, Value> values;
};

/// Null if the function has no variables, or one whose first value is not known.
OwningOpRef<func::FuncOp> buildInitialState(func::FuncOp function, const SymbolTable &symbols,
                                            ArrayRef<func::FuncOp> initializers) {
  OpBuilder builder(function.getContext());
  OwningOpRef<func::FuncOp> built =
      func::FuncOp::create(function.getLoc(), "initial_state", builder.getFunctionType({}, {}));
  Block *block = built->addEntryBlock();
  InitialState state(symbols, block);
  for (func::FuncOp initializer : initializers)
    state.replay(initializer);

  SmallVector<Value> results;
  SmallVector<DictionaryAttr> resultAttrs;
  SmallVector<std::string> names;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    auto name = function.getArgAttrOfType<StringAttr>(index, promote::kResourceName);
    if (!name)
      continue;
    results.push_back(state.get(name, type));
    if (!results.back()) {
      emitWarning(function.getLoc(), "there is no function for the initial state: the model has "
                                     "no first value for the variable ")
          << name;
      return nullptr;
    }
    resultAttrs.push_back(
        builder.getDictionaryAttr(builder.getNamedAttr(promote::kResourceName, name)));
    names.push_back(toEntryName(name));
  }
  if (results.empty())
    return nullptr;
  builder.setInsertionPointToEnd(block);
  func::ReturnOp::create(builder, function.getLoc(), results);
  for (Operation &op : llvm::make_early_inc_range(llvm::drop_begin(llvm::reverse(*block))))
    if (op.use_empty())
      op.erase();
  built->setFunctionType(builder.getFunctionType({}, ValueRange(results).getTypes()));
  built->setAllResultAttrs(resultAttrs);
  setEntryNames(*built, {}, names);
  return built;
}

/// Takes the index paths and bindings out of `all`, and returns a name for each entry.
SmallVector<std::string> takeNames(MutableArrayRef<DictionaryAttr> all, StringRef prefix) {
  SmallVector<std::string> names;
  for (DictionaryAttr &dictionary : all) {
    NamedAttrList attrs(dictionary);
    attrs.erase(kBoundInput);
    auto path = cast_or_null<ArrayAttr>(attrs.erase(kIndexPath));
    auto name = path && !path.empty() ? dyn_cast<StringAttr>(path.getValue().back()) : nullptr;
    name = name ? name : dyn_cast_or_null<StringAttr>(attrs.get("tf._user_specified_name"));
    names.push_back(name && !name.empty() ? toEntryName(name)
                                          : (prefix + Twine(names.size())).str());
    dictionary = attrs.getDictionary(dictionary.getContext());
  }
  return names;
}

void makePlain(func::FuncOp function) {
  SmallVector<DictionaryAttr> arguments;
  SmallVector<DictionaryAttr> results;
  function.getAllArgAttrs(arguments);
  function.getAllResultAttrs(results);
  SmallVector<std::string> inputs = takeNames(arguments, "input_");
  setEntryNames(function, inputs, takeNames(results, "output_"));
  function.setAllArgAttrs(arguments);
  function.setAllResultAttrs(results);
  function->removeAttr(kExportedNames);
  function->removeAttr(kInitializerType);
}

struct SavedModelToFunctions : impl::SavedModelToFunctionsPassBase<SavedModelToFunctions> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!hasSemantics(module))
      return markAllAnalysesPreserved();
    SymbolTable symbols(module);
    SmallVector<func::FuncOp> initializers = getInitializers(module, symbols);
    SmallVector<func::FuncOp> exported;
    for (auto function : module.getOps<func::FuncOp>())
      if (isExported(function) && !llvm::is_contained(initializers, function))
        exported.push_back(function);
    for (func::FuncOp function : exported) {
      for (unsigned index = 0; index < function.getNumArguments(); ++index) {
        if (Attribute bound = function.getArgAttr(index, kBoundInput)) {
          emitError(function.getLoc(), "the function still binds ")
              << bound << "; run -tfx-freeze-assets and -tf-promote-resources-to-args first";
          return signalPassFailure();
        }
      }
    }

    auto states = llvm::map_to_vector(exported, [&](func::FuncOp function) {
      return buildInitialState(function, symbols, initializers);
    });
    for (func::FuncOp initializer : initializers) {
      makePlain(initializer);
      initializer->removeAttr(kEntryFunction);
      initializer.setPrivate();
    }
    for (Operation &op : llvm::make_early_inc_range(module.getOps())) {
      if (isa<GlobalTensorOp, AssetOp>(op))
        symbols.erase(&op);
      else if (isa<SessionInitializerOp>(op))
        op.erase();
    }
    module->removeAttr(kSemantics);
    module->removeAttr("tf_saved_model.under_construction");

    for (auto [function, state] : llvm::zip(exported, states)) {
      // Nothing refers to an exported function.
      if (auto name = cast<StringAttr>(getExportedNames(function).front()); !symbols.lookup(name)) {
        symbols.remove(function);
        function.setSymNameAttr(name);
        symbols.insert(function);
      }
      makePlain(function);
      if (!state)
        continue;
      state->setSymName((function.getSymName() + "_initial_state").str());
      symbols.insert(state.release(), std::next(function->getIterator()));
    }
  }
};

} // namespace
} // namespace mlir::tfx
