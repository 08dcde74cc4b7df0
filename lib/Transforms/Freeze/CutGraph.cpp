#include "mlir/Transforms/RegionUtils.h"
#include "tfx/Analysis/HandleFlow.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"
#include "tfx/Support/Nodes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_CUTGRAPHPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_saved_model;

SetVector<Value> getInputs(Operation *op) {
  SetVector<Value> inputs(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return inputs;
}

/// Some ops of a function, with all that they take their values from.
struct Slice {
  void add(Operation *root) {
    SmallVector<Operation *> pending = {root};
    while (!pending.empty()) {
      Operation *op = pending.pop_back_val();
      if (!op || !ops.insert(op).second)
        continue;
      for (Value input : getInputs(op)) {
        values.insert(input);
        pending.push_back(input.getDefiningOp());
      }
    }
  }

  DenseSet<Operation *> ops;
  DenseSet<Value> values;
};

class Cut {
public:
  explicit Cut(func::FuncOp function)
      : function(function), body(function.front()), builder(function) {
    for (Operation &op : body.without_terminator())
      nodes[getNodeName(op.getLoc())].push_back(&op);
  }

  LogicalResult run(ArrayRef<std::string> inputs, ArrayRef<std::string> outputs) {
    llvm::MapVector<StringRef, Value> starts;
    llvm::MapVector<StringRef, Value> ends;
    if (failed(findAll(inputs, starts)) || failed(findAll(outputs, ends)))
      return failure();
    if (!ends.empty())
      setOutputs(ends);
    Slice fed;
    SmallVector<std::pair<StringRef, Value>> arguments;
    for (auto [name, value] : starts) {
      fed.add(value.getDefiningOp());
      arguments.emplace_back(name, isa<BlockArgument>(value) ? value : addInput(name, value));
    }

    needed.add(&body.back());
    keepStateUpdates(fed);
    keepChecks(fed, /*onlyEarlier=*/!ends.empty());
    for (auto [name, argument] : arguments)
      if (!needed.values.contains(argument))
        return emitError(function.getLoc(), "the outputs do not depend on '")
               << name << "', which is to be an input";
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
      if (!needed.ops.contains(&op))
        op.erase();
    BitVector unused(body.getNumArguments());
    for (BlockArgument argument : body.getArguments())
      unused[argument.getArgNumber()] = argument.use_empty();
    function->removeAttr(kEntryFunction);
    return function.eraseArguments(unused);
  }

private:
  /// Takes a key of the signature, `node` or `node:1`.
  FailureOr<Value> find(StringRef name) {
    Attribute path = builder.getStrArrayAttr(name);
    for (auto [index, result] : llvm::enumerate(body.back().getOperands()))
      if (function.getResultAttr(index, kIndexPath) == path)
        return result;
    for (BlockArgument argument : body.getArguments())
      if (function.getArgAttr(argument.getArgNumber(), kIndexPath) == path)
        return argument;
    auto [node, suffix] = name.split(':');
    ArrayRef<Operation *> found = nodes[node];
    if (found.size() != 1 || node.empty())
      return emitError(function.getLoc(), "cannot cut at '")
             << name << "': "
             << (found.size() > 1 ? "several ops have that name"
                                  : "no op has that name, outside of loops, branches and graphs");
    unsigned index = 0;
    if ((!suffix.empty() && suffix.getAsInteger(10, index)) || index >= found[0]->getNumResults() ||
        !isa<TensorType>(found[0]->getResult(index).getType()) ||
        isHandle(found[0]->getResult(index)))
      return emitError(found[0]->getLoc(), "cannot cut at '")
             << name << "': the node has no such tensor";
    return found[0]->getResult(index);
  }

  LogicalResult findAll(ArrayRef<std::string> names, llvm::MapVector<StringRef, Value> &values) {
    for (StringRef name : names) {
      name.consume_back(":0");
      std::optional<Value> value = find(name);
      if (!value)
        return failure();
      values[name] = *value;
    }
    return success();
  }

  DictionaryAttr describe(StringRef key) {
    return builder.getDictionaryAttr(
        builder.getNamedAttr(kIndexPath, builder.getStrArrayAttr(key)));
  }

  void setOutputs(const llvm::MapVector<StringRef, Value> &outputs) {
    body.back().setOperands(llvm::to_vector(llvm::make_second_range(outputs)));
    function.setFunctionType(
        builder.getFunctionType(body.getArgumentTypes(), body.back().getOperandTypes()));
    function.setAllResultAttrs(
        llvm::map_to_vector(outputs, [&](const auto &output) { return describe(output.first); }));
  }

  /// It comes before the bound arguments.
  Value addInput(StringRef key, Value value) {
    unsigned position = 0;
    while (position < body.getNumArguments() && !function.getArgAttr(position, kBoundInput))
      ++position;
    (void)function.insertArgument(position, value.getType(), describe(key),
                                  builder.getUnknownLoc());
    value.replaceAllUsesWith(body.getArgument(position));
    return body.getArgument(position);
  }

  /// Without its writes, the state that the rest reads would stand still.
  void keepStateUpdates(const Slice &fed) {
    for (size_t count = 0; std::exchange(count, needed.ops.size()) != needed.ops.size();)
      for (Operation &op : body)
        if (!fed.ops.contains(&op) && !wouldOpBeTriviallyDead(&op) &&
            llvm::any_of(getInputs(&op), [&](Value input) {
              return isHandle(input) && needed.values.contains(lookThroughForwarding(input));
            }))
          needed.add(&op);
  }

  /// Keeps the effects, such as Asserts, that need nothing that has gone.
  void keepChecks(const Slice &fed, bool onlyEarlier) {
    Operation *end = &body.back();
    while (onlyEarlier && end->getPrevNode() && !needed.ops.contains(end->getPrevNode()))
      end = end->getPrevNode();
    DenseSet<Operation *> starved;
    auto hasGone = [&](Value input) {
      if (needed.values.contains(input))
        return false;
      return isa<BlockArgument>(input) || starved.contains(input.getDefiningOp());
    };
    for (Operation &op : llvm::make_range(body.begin(), end->getIterator())) {
      if (needed.ops.contains(&op))
        continue;
      bool hasEffects = !wouldOpBeTriviallyDead(&op);
      if (llvm::any_of(getInputs(&op), hasGone) || (hasEffects && fed.ops.contains(&op)))
        starved.insert(&op);
      else if (hasEffects)
        needed.add(&op);
    }
  }

  func::FuncOp function;
  Block &body;
  Builder builder;
  llvm::StringMap<SmallVector<Operation *, 1>> nodes;
  Slice needed;
};

struct CutGraph : impl::CutGraphPassBase<CutGraph> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<func::FuncOp> entries = getSignatureFunctions(module);
    if (entries.size() != 1 || !entries[0].getBody().hasOneBlock()) {
      emitError(module.getLoc(), "cannot cut: the module must export one function, of one block");
      return signalPassFailure();
    }
    if (failed(Cut(entries[0]).run(inputs, outputs)))
      signalPassFailure();
  }
};

} // namespace
} // namespace mlir::tfx
