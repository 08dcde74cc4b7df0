#include "mlir/IR/TypeUtilities.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Conversion/Nodes.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_SETINPUTSHAPESPASS
#include "tfx/Passes.h.inc"

namespace {

using Shape = SmallVector<int64_t>;
using Inputs = llvm::MapVector<StringRef, SetVector<Value>>;

std::optional<Shape> parseShape(StringRef text) {
  Shape shape;
  if (text.empty())
    return shape;
  int64_t elements = 1;
  for (StringRef size : llvm::split(text, 'x')) {
    int64_t &parsed = shape.emplace_back(ShapedType::kDynamic);
    if (size == "?" || size == "-1")
      continue;
    if (size.getAsInteger(10, parsed) || parsed < 0 ||
        llvm::MulOverflow(elements, parsed, elements))
      return std::nullopt;
  }
  return shape;
}

bool isPlaceholder(Operation *op) {
  return op &&
         llvm::is_contained({"tf.Placeholder", "tf.PlaceholderV2", "tf.PlaceholderWithDefault"},
                            op->getName().getStringRef());
}

void findInputs(func::FuncOp function, Inputs &keys, Inputs &nodes) {
  auto add = [](Inputs &inputs, StringRef name, Value value) {
    if (!name.empty() && isa<TensorType>(value.getType()) && !tf_type::isHandle(value.getType()))
      inputs[name].insert(value);
  };
  SmallVector<StringRef> feeds = tf_saved_model::getEntryNames(function, "inputs");
  for (auto [index, argument] : llvm::enumerate(function.getArguments())) {
    if (function.getArgAttr(index, tf_saved_model::kBoundInput))
      continue;
    auto path = function.getArgAttrOfType<ArrayAttr>(index, tf_saved_model::kIndexPath);
    if (auto key = path && !path.empty() ? dyn_cast<StringAttr>(path.getValue().back()) : nullptr)
      add(keys, key, argument);
    else if (auto name = function.getArgAttrOfType<StringAttr>(index, "tf._user_specified_name"))
      add(keys, name, argument);
    if (index < feeds.size()) {
      feeds[index].consume_back(":0");
      add(nodes, feeds[index], argument);
    }
  }
  function.walk([&](Operation *op) {
    if (isPlaceholder(op) && op->getNumResults() == 1)
      add(nodes, getNodeName(op->getLoc()), op->getResult(0));
  });
}

func::FuncOp functionOf(Value value) {
  return value.getParentRegion()->getParentOfType<func::FuncOp>();
}

/// Finds the new types first, so that an error leaves the module as it was.
class Refinement {
public:
  explicit Refinement(ModuleOp module) : symbols(module) {
    module.walk([&](Operation *op) {
      forEachSymbolRef(op, [&](SymbolRefAttr name) { ++references[name.getRootReference()]; });
    });
  }

  LogicalResult add(StringRef name, Value input, const Shape &shape) {
    func::FuncOp function = functionOf(input);
    if (isa<BlockArgument>(input) && references.contains(function.getSymNameAttr()))
      return emitError(function.getLoc(), "cannot set the shape of '")
             << name << "': the module itself calls this function";
    roots.insert(function);
    SmallVector<Value> worklist = {input};
    while (!worklist.empty()) {
      Value value = worklist.pop_back_val();
      auto known = cast<TensorType>(types.contains(value) ? types[value] : value.getType());
      if (known.hasRank() && failed(verifyCompatibleShape(known.getShape(), shape)))
        return emitError(isa<BlockArgument>(value) ? functionOf(value).getLoc() : value.getLoc(),
                         "the shape of '")
               << name << "' cannot be that of " << known.clone(shape) << ": the model has "
               << known << " here";
      Shape merged = shape;
      for (auto [index, size] : llvm::enumerate(merged))
        if (known.hasRank() && ShapedType::isDynamic(size))
          size = known.getDimSize(index);
      if (known.clone(merged) == known)
        continue;
      types[value] = known.clone(merged);
      for (OpOperand &use : value.getUses())
        follow(use, worklist);
    }
    return success();
  }

  void apply() {
    SetVector<func::FuncOp> functions;
    for (auto [value, type] : types) {
      Type old = value.getType();
      value.setType(type);
      functions.insert(functionOf(value));
      for (OpOperand &use : llvm::make_early_inc_range(value.getUses()))
        if (!takesAnyShape(use)) {
          OpBuilder builder(use.getOwner());
          use.set(TF::CastOp::create(builder, use.getOwner()->getLoc(), old, value, BoolAttr()));
        }
      if (Operation *op = value.getDefiningOp(); isPlaceholder(op))
        op->setAttr("shape", getShapeAttr(type));
    }
    for (func::FuncOp function : functions)
      updateSignature(function);

    SmallVector<Operation *> code(roots.begin(), roots.end());
    llvm::append_range(code, getReachableFunctions(code));
    for (Operation *function : code)
      function->walk([&](Operation *op) { dropOpenShapes(op); });
  }

private:
  static tf_type::ShapeAttr getShapeAttr(Type type) {
    return tf_type::ShapeAttr::get(type.getContext(), cast<ShapedType>(type).getShape(),
                                   /*unranked=*/false);
  }

  /// Adds the values that are always a copy of `use`.
  void follow(OpOperand &use, SmallVectorImpl<Value> &copies) {
    auto add = [&](OperandRange from, ValueRange to) {
      size_t index = use.getOperandNumber() - (from.empty() ? 0 : from.getBeginOperandIndex());
      if (index >= std::min(from.size(), to.size()) || &from.getBase()[index] != &use ||
          !isa<TensorType>(to[index].getType()))
        return false;
      copies.push_back(to[index]);
      return true;
    };
    Operation *user = use.getOwner();
    Operation *owner = user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user;
    OpFlow flow(owner);
    if (flow.calls.empty() && flow.edges.size() == 1 && add(flow.edges[0].from, flow.edges[0].to))
      forwarded.insert(&use);
    // A loop has edges as well as calls, and its values may change shape.
    if (!flow.edges.empty() || isa<func::CallOp>(user))
      return;
    for (const OpFlow::Call &call : flow.calls)
      if (auto callee = symbols.lookup<func::FuncOp>(call.callee.getRootReference());
          callee && callee.isPrivate() && !callee.isExternal() &&
          references.lookup(callee.getSymNameAttr()) == 1)
        add(call.operands, callee.getArguments());
  }

  bool takesAnyShape(OpOperand &use) const {
    Operation *user = use.getOwner();
    if (auto function = dyn_cast<func::FuncOp>(user->getParentOp());
        function && isa<func::ReturnOp>(user))
      return function.getBody().hasOneBlock() && !references.contains(function.getSymNameAttr());
    return forwarded.contains(&use) ||
           (isa_and_nonnull<TF::TFDialect, tf_executor::TFExecutorDialect>(user->getDialect()) &&
            user->getNumRegions() == 0 && !user->hasTrait<OpTrait::IsTerminator>());
  }

  void updateSignature(func::FuncOp function) {
    Builder builder(function);
    Operation *last = &function.front().back();
    function.setType(builder.getFunctionType(
        function.front().getArgumentTypes(),
        isa<func::ReturnOp>(last) ? TypeRange(last->getOperands()) : function.getResultTypes()));
    auto listed = function->getAttrOfType<ArrayAttr>("tf._input_shapes");
    SmallVector<Attribute> shapes(listed ? listed.getValue() : ArrayRef<Attribute>());
    for (auto [index, argument] : llvm::enumerate(function.getArguments())) {
      if (!types.contains(argument))
        continue;
      Attribute shape = getShapeAttr(argument.getType());
      if (index < shapes.size())
        shapes[index] = shape;
      if (function.getArgAttr(index, "tf._output_shapes"))
        function.setArgAttr(index, "tf._output_shapes", builder.getArrayAttr(shape));
    }
    if (listed)
      function->setAttr("tf._input_shapes", builder.getArrayAttr(shapes));
  }

  static void dropOpenShapes(Operation *op) {
    auto isStatic = [](Attribute entry) {
      auto shape = dyn_cast<tf_type::ShapeAttr>(entry);
      return shape && !shape.getUnranked() &&
             llvm::all_of(shape.getDimensions(), [](int64_t size) { return size >= 0; });
    };
    if (auto shapes = dyn_cast_or_null<ArrayAttr>(op->getDiscardableAttr("_output_shapes"));
        shapes && !llvm::all_of(shapes, isStatic))
      op->removeDiscardableAttr("_output_shapes");
  }

  SymbolTable symbols;
  DenseMap<StringAttr, unsigned> references;
  SetVector<func::FuncOp> roots;
  llvm::MapVector<Value, Type> types;
  DenseSet<OpOperand *> forwarded;
};

struct SetInputShapes : impl::SetInputShapesPassBase<SetInputShapes> {
  using Base::Base;

  LogicalResult run(ModuleOp module) {
    Inputs keys;
    Inputs nodes;
    for (auto function : module.getOps<func::FuncOp>())
      if (function.isPublic() && !function.isExternal())
        findInputs(function, keys, nodes);

    Refinement refinement(module);
    for (StringRef entry : shapes) {
      auto [name, text] = entry.rsplit(':');
      std::optional<Shape> shape = parseShape(text);
      if (!shape || !entry.contains(':'))
        return emitError(module.getLoc(), "'")
               << entry << "' is not a name and a shape, such as x:1x224x224x3";
      StringRef node = name;
      node.consume_back(":0");
      SetVector<Value> inputs = keys.contains(name) ? keys.lookup(name) : nodes.lookup(node);
      if (inputs.empty()) {
        SetVector<StringRef> known(llvm::from_range, llvm::make_first_range(keys));
        known.insert_range(llvm::make_first_range(nodes));
        return emitError(module.getLoc(), "there is no input '")
               << name << "'; "
               << (known.empty()
                       ? "no input has a name; print the module with -mlir-print-debuginfo"
                       : "the inputs are " + llvm::join(known, ", "));
      }
      for (Value input : inputs)
        if (failed(refinement.add(name, input, *shape)))
          return failure();
    }
    refinement.apply();
    return success();
  }

  void runOnOperation() override {
    if (!shapes.empty() && failed(run(getOperation())))
      signalPassFailure();
  }
};

} // namespace
} // namespace mlir::tfx
