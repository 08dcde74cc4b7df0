#include "Transforms/Utils/Editing.h"
#include "Variables.h"
#include "mlir/IR/IRMapping.h"
#include "tfx/Dialect/TFL.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"
#include "tfx/Support/EntryNames.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_SAVEDMODELTOFUNCTIONSPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_saved_model;
using promote::kResourceName;

/// The ops that give the variables their first values.
class InitialState {
public:
  InitialState(const SymbolTable &symbols, ArrayRef<func::FuncOp> initializers)
      : symbols(symbols), builder(symbols.getOp()->getContext()) {
    builder.setInsertionPointToEnd(&ops);
    for (func::FuncOp initializer : initializers) {
      if (initializer.isExternal())
        continue;
      for (auto [index, argument] : llvm::enumerate(initializer.getArguments()))
        if (auto bound = initializer.getArgAttrOfType<FlatSymbolRefAttr>(index, kBoundInput))
          names[argument] = bound.getAttr();
      for (Operation &op : initializer.front().without_terminator())
        replay(&op);
    }
  }

  /// Null if `function` has no variables, or one whose first value is not known.
  OwningOpRef<func::FuncOp> buildFor(func::FuncOp function) {
    SmallVector<Value> results;
    SmallVector<DictionaryAttr> resultAttrs;
    EntryNames entry;
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
      auto name = function.getArgAttrOfType<StringAttr>(index, kResourceName);
      if (!name)
        continue;
      if (!results.emplace_back(get(name, type))) {
        emitWarning(function.getLoc(), "there is no function for the initial state: the model has "
                                       "no first value for the variable ")
            << name;
        return nullptr;
      }
      NamedAttrList attrs(builder.getNamedAttr(kResourceName, name));
      if (Operation *tensor = symbols.lookup(name);
          tensor && tensor->hasAttr(TFXDialect::kUnseeded))
        attrs.set(TFXDialect::kUnseeded, builder.getUnitAttr());
      resultAttrs.push_back(attrs.getDictionary(builder.getContext()));
      entry.outputs.push_back(entry.claim(name.getValue()));
    }
    if (results.empty())
      return nullptr;
    auto built = func::FuncOp::create(function.getLoc(), "initial_state",
                                      builder.getFunctionType({}, ValueRange(results).getTypes()));
    built.setAllResultAttrs(resultAttrs);
    entry.setOn(built);
    auto body = OpBuilder::atBlockEnd(built.addEntryBlock());
    IRMapping copies;
    for (Operation *op : findNeeded(func::ReturnOp::create(builder, function.getLoc(), results)))
      body.clone(*op, copies);
    ops.back().erase();
    return built;
  }

private:
  /// Null if the value is not known.
  Value get(StringAttr name, Type type) {
    auto [entry, isNew] = values.try_emplace(name);
    if (auto tensor = symbols.lookup<GlobalTensorOp>(name);
        isNew && tensor && tensor.getValueAttr())
      entry->second = TF::ConstOp::create(builder, NameLoc::get(name), tensor.getValueAttr());
    Value value = entry->second;
    return value ? castIfNeeded(builder, value.getLoc(), value, type) : nullptr;
  }

  /// Follows reads and assignments. An initializer's other resources do not matter.
  void replay(Operation *op) {
    if (auto variable = dyn_cast<TF::VarHandleOp>(op)) {
      names[variable] = promote::getVariableName(variable);
    } else if (auto user = dyn_cast<VariableAccessOpInterface>(op)) {
      llvm::for_each(user.getVariableAccesses(), [&](auto &access) { replay(access); });
    } else if (OpFlow flow(op); flow.calls.empty() && flow.edges.size() == 1 &&
                                op->getNumRegions() == 0 &&
                                llvm::all_of(op->getResults(), isHandle)) {
      for (auto [from, to] : llvm::zip(flow.edges[0].from, flow.edges[0].to))
        names[to] = StringAttr(names.lookup(from));
    } else {
      replayOther(op);
    }
  }

  void replay(const VariableAccess &access) {
    StringAttr name = names.lookup(access.handle);
    if (name && access.writes())
      values[name] = mapping.lookupOrNull(access.value);
    else if (name && access.kind == VariableAccess::Read)
      if (Value value = get(name, access.value.getType()))
        mapping.map(access.value, value);
  }

  void replayOther(Operation *op) {
    bool isKnown = true;
    op->walk([&](Operation *inner) {
      isKnown &= llvm::none_of(inner->getResults(), isHandle);
      for (Value operand : inner->getOperands()) {
        isKnown &=
            mapping.contains(operand) || op->isAncestor(operand.getParentBlock()->getParentOp());
        if (StringAttr name = names.lookup(operand))
          values[name] = nullptr;
      }
    });
    if (isKnown)
      builder.clone(*op, mapping);
  }

  /// `last` and the ops that it depends on, in order.
  SmallVector<Operation *> findNeeded(Operation *last) {
    SetVector<Operation *, SmallVector<Operation *>> needed;
    needed.insert(last);
    for (size_t next = 0; next < needed.size(); ++next) // NOLINT(modernize-loop-convert): it grows
      needed[next]->walk([&](Operation *op) {
        for (Value operand : op->getOperands())
          if (operand.getParentBlock() == &ops)
            needed.insert(operand.getDefiningOp());
      });
    SmallVector<Operation *> sorted = needed.takeVector();
    llvm::sort(sorted, [](Operation *lhs, Operation *rhs) { return lhs->isBeforeInBlock(rhs); });
    return sorted;
  }

  const SymbolTable &symbols;
  Block ops;
  OpBuilder builder;
  IRMapping mapping;
  DenseMap<Value, StringAttr> names;
  DenseMap<StringAttr, Value> values;
};

/// Lists the keys as the names of nodes, and keeps each one that cannot be such a name.
void listKeys(func::FuncOp function) {
  EntryNames names = EntryNames::fromKeys(function);
  names.setOn(function);
  auto findOddKey = [](ArrayAttr path, StringRef name) {
    auto key = path && path.size() == 1 ? dyn_cast<StringAttr>(path[0]) : nullptr;
    return key && key != name ? key : nullptr;
  };
  for (auto [index, name] : llvm::enumerate(names.inputs))
    if (StringAttr key = findOddKey(function.getArgAttrOfType<ArrayAttr>(index, kIndexPath), name))
      function.setArgAttr(index, TFXDialect::kKey, key);
  for (auto [index, name] : llvm::enumerate(names.outputs))
    if (StringAttr key =
            findOddKey(function.getResultAttrOfType<ArrayAttr>(index, kIndexPath), name))
      function.setResultAttr(index, TFXDialect::kKey, key);
}

struct SavedModelToFunctions : impl::SavedModelToFunctionsPassBase<SavedModelToFunctions> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!hasSemantics(module))
      return markAllAnalysesPreserved();
    SymbolTable symbols(module);
    SmallVector<func::FuncOp> initializers = getInitializers(module, symbols);
    SmallVector<func::FuncOp> exported = getSignatureFunctions(module);
    for (func::FuncOp function : exported) {
      for (unsigned index = 0; index < function.getNumArguments(); ++index) {
        if (Attribute bound = function.getArgAttr(index, kBoundInput)) {
          emitError(function.getLoc(), "the function still binds ")
              << bound << "; run -tfx-freeze-assets and -tf-promote-resources-to-args first";
          return signalPassFailure();
        }
      }
    }

    InitialState initial(symbols, initializers);
    auto states = llvm::map_to_vector(
        exported, [&](func::FuncOp function) { return initial.buildFor(function); });
    llvm::for_each(initializers, makeInternal);
    for (Operation &op : llvm::make_early_inc_range(module.getOps())) {
      if (isa<GlobalTensorOp, AssetOp>(op))
        symbols.erase(&op);
      else if (isa<SessionInitializerOp>(op))
        op.erase();
    }
    module->removeAttr(kSemantics);
    module->removeAttr("tf_saved_model.under_construction");

    // Nothing else may refer to an exported function.
    DenseSet<StringAttr> calledOnce;
    module.walk([&](TFL::CallOnceOp call) {
      calledOnce.insert(call.getProperties().session_init_function.getAttr());
    });
    for (auto [function, state] : llvm::zip(exported, states)) {
      if (auto name = cast<StringAttr>(getExportedNames(function).front());
          !symbols.lookup(name) && !calledOnce.contains(function.getSymNameAttr())) {
        symbols.remove(function);
        function.setSymNameAttr(name);
        symbols.insert(function);
      }
      listKeys(function);
      dropSavedModelAttrs(function);
      if (!state)
        continue;
      state->setSymName((function.getSymName() + "_initial_state").str());
      symbols.insert(state.release(), std::next(function->getIterator()));
    }
  }
};

} // namespace
} // namespace mlir::tfx
