// The words about the matched op: its conditions, its variables and its results.

#include "DriverState.h"
#include "tfx/Dialect/TFArrayOps.h"
#include "tfx/Dialect/TFShapes.h"
#include "tfx/Dialect/TFVariableOps.h"
#include "tfx/Rewrite/Vocabulary.h"

namespace mlir::tfx::drr {

/// Asks the driver's tracker, which remembers; under another driver, a fresh one.
template <typename Question>
static auto ask(OpBuilder &builder, Question question) {
  ValueTracker fresh;
  DriverState *driver = DriverState::of(builder);
  return question(driver ? driver->tracker : fresh);
}

int64_t rankOf(Value value) {
  return typeOf(value).hasRank() ? typeOf(value).getRank() : TF::kOpen;
}

int64_t sizeAt(Value value, int64_t axis) {
  int64_t rank = rankOf(value);
  if (rank == TF::kOpen || axis < -rank || axis >= rank)
    return TF::kOpen;
  return typeOf(value).getDimSize(axis < 0 ? axis + rank : axis);
}

void reportFault(OpBuilder &builder, StringRef fault) {
  if (DriverState *driver = DriverState::of(builder))
    driver->fault = fault.str();
  else
    emitError(builder.getInsertionPoint()->getLoc(), "a pattern ") << fault;
}

Type dtypeOf(Value value) { return tf_type::getPlainElementType(value.getType()); }

Type dtypeOf(ValueRange values) { return dtypeOf(values.front()); }

Type dtypeOf(TypeAttr type) { return type.getValue(); }

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

bool holds(OpBuilder &builder, bool test, StringRef reason) {
  if (DriverState *driver = DriverState::of(builder); driver && !test)
    driver->refusal = reason.str();
  return test;
}

TensorType findVariableType(OpBuilder &builder, Value handle) {
  return ask(builder, [&](ValueTracker &tracker) { return tracker.findVariableType(handle); });
}

std::optional<int64_t> findInteger(OpBuilder &builder, Value value) {
  auto constant = ask(builder, [&](ValueTracker &tracker) { return tracker.findIntegers(value); });
  return constant && constant.size() == 1 ? (*constant.begin()).trySExtValue() : std::nullopt;
}

std::optional<int64_t> findInteger(OpBuilder &, IntegerAttr attribute) {
  return attribute ? attribute.getValue().trySExtValue() : std::nullopt;
}

std::optional<SmallVector<int64_t>> findIntegers(OpBuilder &, ArrayAttr attribute) {
  ArrayRef<Attribute> items = attribute ? attribute.getValue() : ArrayRef<Attribute>();
  if (!llvm::all_of(items, llvm::IsaPred<IntegerAttr>))
    return std::nullopt;
  return llvm::map_to_vector(
      items, [](Attribute item) { return cast<IntegerAttr>(item).getValue().getSExtValue(); });
}

std::optional<SmallVector<int64_t>> findIntegers(OpBuilder &builder, Value value) {
  auto constant = ask(builder, [&](ValueTracker &tracker) { return tracker.findIntegers(value); });
  if (!constant)
    return std::nullopt;
  bool isSigned = !constant.getElementType().isUnsignedInteger();
  return llvm::map_to_vector(constant, [&](const APInt &item) {
    return isSigned ? item.getSExtValue() : static_cast<int64_t>(item.getZExtValue());
  });
}

bool isNumber(Attribute attribute, double number) {
  auto real = dyn_cast_or_null<FloatAttr>(attribute);
  return real && real.getValue().isExactlyValue(number);
}

bool isNumber(Value value, double number) {
  auto constant = dyn_cast_or_null<DenseFPElementsAttr>(TF::getConstantTensor(value));
  return constant && constant.getType().getRank() == 0 &&
         isNumber(constant.getSplatValue<Attribute>(), number);
}

bool isConstant(Value value) {
  // A pattern may have scaled a weight that nothing has folded yet. The limit keeps passes linear.
  constexpr size_t kMaxValues = 64;
  SetVector<Value> inputs;
  inputs.insert(value);
  for (size_t next = 0; next < inputs.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
    Operation *op = inputs[next].getDefiningOp();
    if (!op || next == kMaxValues || op->getNumRegions() != 0 || !isMemoryEffectFree(op) ||
        (op->getNumOperands() == 0 && !op->hasTrait<OpTrait::ConstantLike>()))
      return false;
    inputs.insert_range(op->getOperands());
  }
  return true;
}

bool Match::areDistinct(Value indices) {
  DriverState *driver = DriverState::of(builder);
  return (driver && driver->options.assumeUniqueIndices) ||
         op->hasAttr(TFXDialect::kUniqueIndices) ||
         ask(builder, [&](ValueTracker &tracker) { return tracker.areDistinct(indices); });
}

/// The types of the op's variables, and of the values that must be like them.
static SmallVector<TensorType> variableLikeTypes(OpBuilder &builder, Operation *op) {
  SmallVector<TensorType> types = llvm::map_to_vector(getVariableTypedValues(op), typeOf);
  if (types.empty())
    return types;
  return ask(builder, [&](ValueTracker &tracker) {
    for (Value handle : op->getOperands())
      if (tf_type::isHandle(handle.getType()))
        if (TensorType subtype = tracker.findSubtype(handle))
          types.push_back(subtype);
    return std::move(types);
  });
}

bool Match::dtypesAgree() {
  return llvm::all_equal(
      llvm::map_range(variableLikeTypes(builder, op), tf_type::getPlainElementType));
}

bool Match::shapesBroadcast(Value rows) {
  SmallVector<TensorType> types = variableLikeTypes(builder, op);
  size_t firstVariable = rows ? getVariableTypedValues(op).size() : types.size();
  for (TensorType &variable : llvm::drop_begin(types, firstVariable)) {
    if (variable.hasRank() && variable.getRank() == 0)
      return false;
    if (!variable.hasRank() || !typeOf(rows).hasRank()) {
      variable = UnrankedTensorType::get(variable.getElementType());
      continue;
    }
    SmallVector<int64_t> shape(typeOf(rows).getShape());
    llvm::append_range(shape, variable.getShape().drop_front());
    variable = variable.clone(shape);
  }
  types.erase(llvm::unique(types), types.end());
  for (auto [position, lhs] : llvm::enumerate(types))
    for (TensorType rhs : ArrayRef(types).take_front(position))
      if (!tf_type::areCompatible(lhs.cloneWith(std::nullopt, rhs.getElementType()), rhs))
        return false;
  return true;
}

//===----------------------------------------------------------------------===//
// Variables and results
//===----------------------------------------------------------------------===//

Value Match::read(Location loc, Value handle, Value rows) {
  TensorType type = ask(builder, [&](ValueTracker &tracker) {
    TensorType own = tracker.findVariableType(handle, op);
    return own ? own : tracker.findVariableType(handle);
  });
  if (!type) {
    reportFault(builder, "reads a variable whose element type nothing tells");
    type = UnrankedTensorType::get(builder.getF32Type());
  }
  Value value = TF::ReadVariableOp::create(builder, loc, type, handle);
  return rows ? rowsOf(builder, loc, value, rows) : value;
}

Values readEach(OpBuilder &builder, Location loc, ValueRange handles, ValueRange values) {
  Values reads;
  for (auto [handle, value] : llvm::zip_equal(handles, values))
    reads.push_back(TF::ReadVariableOp::create(builder, loc, value.getType(), handle));
  return reads;
}

/// The tensor scatter kernels reject a tensor without elements, which they could not change anyway.
static Value skipEmptyScatter(Value value) {
  Operation *scatter = value.getDefiningOp();
  if (!isa_and_nonnull<TF::TensorScatterAddOp, TF::TensorScatterSubOp, TF::TensorScatterMinOp,
                       TF::TensorScatterMaxOp, TF::TensorScatterUpdateOp>(scatter))
    return value;
  TensorType type = typeOf(value);
  return type.hasRank() && llvm::is_contained(type.getShape(), 0) ? scatter->getOperand(0) : value;
}

void Match::store(Location loc, Value handle, Value rows, Value value) {
  if (rows)
    value = TF::TensorScatterUpdateOp::create(
        builder, loc, ValueRange{read(loc, handle), column(builder, loc, rows), value});
  TF::AssignVariableOp::create(builder, loc, handle, skipEmptyScatter(value), BoolAttr());
}

Value Match::result(Location loc, unsigned position, Value value) {
  // The driver gives a new value the type of the result that it replaces, which saves a cast.
  Type type = op->getResult(position).getType();
  if (value.getType() == type ||
      (DriverState::of(builder) && tf_type::areCastCompatible(value.getType(), type)))
    return value;
  return TF::CastOp::create(builder, loc, type, value, BoolAttr());
}

Values Match::result(Location loc, unsigned position, ValueRange values) {
  Values fitted(values);
  for (Value &value : fitted)
    if (position < op->getNumResults())
      value = result(loc, position++, value);
  return fitted;
}

} // namespace mlir::tfx::drr
