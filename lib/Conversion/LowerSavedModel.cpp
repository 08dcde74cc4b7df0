#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/InliningUtils.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Conversion/Lowering.h"
#include "tfx/Dialect/Queries.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Dialect/TFL.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Dialect/TFVariableOps.h"
#include "tfx/Dialect/Traits.h"
#include "tfx/Support/Nodes.h"

namespace mlir::tfx {
namespace {

using namespace tf_executor;
using tf_saved_model::GlobalTensorOp;

/// Builds a graph that returns the variables' handles. It does not fetch `init`, which therefore
/// runs only when it is asked for.
class StateBuilder {
public:
  StateBuilder(ModuleOp module, func::FuncOp entry)
      : symbols(module), entry(entry), builder(module.getContext()) {
    builder.setInsertionPointToEnd(nodes.get());
  }

  /// The handles for the bound arguments of `function`.
  LogicalResult bind(func::FuncOp function, SmallVectorImpl<Value> &handles, BitVector &bound) {
    bound.resize(function.getNumArguments());
    for (unsigned index = 0; index < bound.size(); ++index) {
      Operation *target = tf_saved_model::lookupBoundInput(function, index, symbols);
      if (!target)
        continue;
      auto tensor = dyn_cast<GlobalTensorOp>(target);
      if (!tensor)
        return emitError(target->getLoc(),
                         "a GraphDef cannot hold an asset; run -tfx-freeze-assets first");
      Value &handle = variables[tensor];
      handle = handle ? handle : addVariable(tensor);
      handles.push_back(handle);
      bound.set(index);
    }
    return success();
  }

  LogicalResult callInitializer(func::FuncOp function) {
    // Every TF2 model has an initializer, mostly an empty one.
    auto doesWork = [](Operation *op) {
      return !isa<func::FuncOp, func::ReturnOp, GraphOp, IslandOp, FetchOp, YieldOp, TF::NoOp>(op);
    };
    if (!function.isExternal() && !TF::containsOp(function, doesWork))
      return success();
    SmallVector<Value> handles;
    BitVector bound;
    if (failed(bind(function, handles, bound)))
      return failure();
    if (!bound.all() && !bound.empty())
      return emitError(function.getLoc(), "an initializer can take only bound inputs");
    IslandOp call = addNode<TF::StatefulPartitionedCallOp>("init/" + function.getSymName(), steps,
                                                           function.getResultTypes(), handles,
                                                           SymbolRefAttr::get(function));
    steps = {call.getControl()};
    // Where that is not legal, the call stays.
    InlinerInterface inliner(builder.getContext());
    Operation *op = call.getWrappedOp();
    if (symbols.getOp()->hasAttr(TFXDialect::kForInference) &&
        succeeded(inlineCall(inliner, InlinerConfig().getCloneCallback(), cast<CallOpInterface>(op),
                             function, &function.getBody())))
      op->erase();
    return success();
  }

  /// A mutable table that is still empty answers with defaults, and any table has a size. So the
  /// entry first looks into a static table of its own, which fails until `init` has filled it.
  void failWithoutInit() {
    Type number = builder.getI64Type();
    auto addOp = [&](StringRef name, StringRef op, ValueRange operands, TypeRange types,
                     ArrayRef<NamedAttribute> attrs = {}) {
      return wrapInIsland(builder.create(locate("init_has_run/" + name), builder.getStringAttr(op),
                                         operands, types, attrs));
    };
    Value table =
        addOp("table", "tf.HashTableV2", {},
              RankedTensorType::get({}, tf_type::ResourceType::get(builder.getContext(), {})),
              {builder.getNamedAttr("key_dtype", TypeAttr::get(number)),
               builder.getNamedAttr("value_dtype", TypeAttr::get(number)),
               builder.getNamedAttr("shared_name", getSharedName("init_has_run"))})
            .getOutputs()[0];
    auto addZeros = [&](StringRef name, ArrayRef<int64_t> shape) {
      auto zeros = DenseElementsAttr::get(RankedTensorType::get(shape, number), int64_t{0});
      return addNode<TF::ConstOp>("init_has_run/" + name, {}, zeros).getOutputs()[0];
    };
    Value keys = addZeros("keys", {1});
    Value fallback = addZeros("default", {});
    IslandOp fill = addOp("fill", "tf.LookupTableImportV2", {table, keys, keys}, {});
    fill.getControlInputsMutable().assign(steps);
    steps = {fill.getControl()};
    checks.push_back(addOp("check", "tf.LookupTableFindV2", {table, keys, fallback}, keys.getType())
                         .getControl());
  }

  void finish(ValueRange handles, const BitVector &bound) {
    if (nodes->empty())
      return;
    Location loc = entry.getLoc();
    addNode<TF::NoOp>("init", steps)->setAttr(TFXDialect::kInitNode, builder.getUnitAttr());
    SmallVector<Value> fetches(handles);
    fetches.append(checks);
    FetchOp::create(builder, loc, fetches);
    builder.setInsertionPointToStart(&entry.front());
    auto graph = GraphOp::create(builder, loc, handles.getTypes());
    graph.getBody().push_back(nodes.release());
    for (auto [index, handle] : llvm::zip(bound.set_bits(), graph.getResults()))
      entry.getArgument(index).replaceAllUsesWith(handle);
    (void)entry.eraseArguments(bound);
  }

  SymbolTable symbols;

private:
  template <typename Op, typename... Arguments>
  IslandOp addNode(const Twine &name, ValueRange controls, const Arguments &...arguments) {
    return wrapInIsland(Op::create(builder, locate(name), arguments...), controls);
  }

  Location locate(const Twine &name) { return NameLoc::get(builder.getStringAttr(name)); }

  StringAttr getSharedName(StringRef name) {
    auto fingerprint = symbols.getOp()->getAttrOfType<StringAttr>(TFXDialect::kFingerprint);
    return builder.getStringAttr(fingerprint ? name + "_" + fingerprint.getValue() : Twine(name));
  }

  Value addVariable(GlobalTensorOp tensor) {
    StringRef name = tensor.getSymName();
    Value handle = addNode<TF::VarHandleOp>(name, {}, tensor.getHandleType(), nullptr,
                                            getSharedName(name.ltrim('_')))
                       .getOutputs()[0];
    if (!tensor.getValueAttr())
      return handle;
    Value value =
        addNode<TF::ConstOp>(name + "/initial_value", {}, tensor.getValueAttr()).getOutputs()[0];
    steps.push_back(addNode<TF::AssignVariableOp>(name + "/assign", {}, handle, value, BoolAttr())
                        .getControl());
    return handle;
  }

  func::FuncOp entry;
  OpBuilder builder;
  std::unique_ptr<Block> nodes = std::make_unique<Block>();
  DenseMap<Operation *, Value> variables;
  /// What the next initializer, or `init`, waits for.
  SmallVector<Value> steps;
  /// What the entry waits for.
  SmallVector<Value> checks;
};

/// Whether `function` has an op, or reaches one, that has `trait`.
bool reachesOp(func::FuncOp function, TF::trait::Trait trait) {
  SmallVector<func::FuncOp> functions = getReachableFunctions({function});
  functions.push_back(function);
  auto isWanted = [&](Operation *op) { return TF::hasTrait(op, trait); };
  return llvm::any_of(functions, [&](Operation *one) { return TF::containsOp(one, isWanted); });
}

} // namespace

ElementsAttr getDefaultInput(func::FuncOp function, unsigned index) {
  auto value = function.getArgAttrOfType<ElementsAttr>(index, TFXDialect::kDefaultInput);
  return value && tf_type::areCastCompatible(value.getType(), function.getArgumentTypes()[index])
             ? value
             : nullptr;
}

LogicalResult lowerSavedModelState(ModuleOp module, func::FuncOp entry) {
  if (entry.isExternal())
    return success();
  module.getContext()->loadDialect<TF::TFDialect, TFExecutorDialect>();
  if (tf_saved_model::hasSemantics(module))
    makeSharedNamesUnique(module);
  StateBuilder state(module, entry);
  SmallVector<Value> handles;
  BitVector bound;
  if (failed(state.bind(entry, handles, bound)))
    return failure();

  SetVector<func::FuncOp> initializers(llvm::from_range,
                                       tf_saved_model::getInitializers(module, state.symbols));
  if (initializers.contains(entry))
    initializers.clear();
  for (auto call : llvm::make_early_inc_range(entry.getOps<TFL::CallOnceOp>())) {
    initializers.insert(state.symbols.lookup<func::FuncOp>(call.getSessionInitFunction()));
    call.erase();
  }
  for (func::FuncOp initializer : initializers)
    if (failed(state.callInitializer(initializer)))
      return failure();
  auto fillsTable = [](func::FuncOp initializer) {
    return reachesOp(initializer, TF::trait::UsesTable);
  };
  if (!module->hasAttr(TFXDialect::kInitializedByLoader) &&
      llvm::any_of(initializers, fillsTable) &&
      (reachesOp(entry, TF::trait::MakesMutableTable) ||
       reachesOp(entry, TF::trait::ReadsWholeTable)))
    state.failWithoutInit();
  state.finish(handles, bound);
  return success();
}

} // namespace mlir::tfx
