#include "tfx/Transforms/Vocabulary.h"

#include "mlir/IR/Matchers.h"
#include "tfx/Analysis/HandleFlow.h"
#include "tfx/Transforms/Decompose.h"

namespace mlir::tfx::drr {

static Operation *matchedOp(OpBuilder &builder) { return &*builder.getInsertionPoint(); }

static TensorType typeOf(Value value) { return cast<TensorType>(value.getType()); }

int64_t rankOf(Value value) { return typeOf(value).hasRank() ? typeOf(value).getRank() : -1; }

Type dtypeOf(Value value) { return tf_type::getPlainElementType(value.getType()); }

//===----------------------------------------------------------------------===//
// What is known about a value
//===----------------------------------------------------------------------===//

static TensorType findSubtype(Value handle) {
  for (; handle; handle = getForwardedSource(handle))
    if (TensorType subtype = tf_type::getHandleSubtype(handle.getType()))
      return subtype;
  return {};
}

static SmallVector<Value> variableTypedValues(Operation *op) {
  auto user = dyn_cast<VariableUserOpInterface>(op);
  return user ? user.getVariableTypedValues() : SmallVector<Value>();
}

static TensorType findVariableType(Value handle, Operation *user) {
  if (TensorType subtype = findSubtype(handle))
    return subtype;
  SmallVector<Value> typed = variableTypedValues(user);
  return typed.empty() ? nullptr : UnrankedTensorType::get(dtypeOf(typed[0]));
}

TensorType findVariableType(Value handle) {
  for (; handle; handle = getForwardedSource(handle))
    for (Operation *user : handle.getUsers())
      if (TensorType type = findVariableType(handle, user))
        return type;
  return {};
}

/// Looks through copies of an integer tensor, and through casts that keep every value.
static Value findIntegerSource(Value value) {
  while (Value source = getForwardedSource(value)) {
    bool widens = dtypeOf(source).isSignlessInteger(32) && dtypeOf(value).isSignlessInteger(64);
    if (tf_type::isRef(source.getType()) || (dtypeOf(source) != dtypeOf(value) && !widens))
      break;
    value = source;
  }
  return value;
}

static DenseIntElementsAttr findIntegers(Value value) {
  value = findIntegerSource(value);
  Attribute constant;
  if (auto op = value.getDefiningOp<TF::ConstOp>())
    constant = op.getValue();
  else
    matchPattern(value, m_Constant(&constant));
  return dyn_cast_or_null<DenseIntElementsAttr>(constant);
}

std::optional<int64_t> findInteger(Value value) {
  DenseIntElementsAttr constant = findIntegers(value);
  return constant && constant.size() == 1 ? (*constant.begin()).trySExtValue() : std::nullopt;
}

bool areDistinct(OpBuilder &builder, Value indices) {
  if (matchedOp(builder)->hasAttr(kUniqueIndices) ||
      (typeOf(indices).hasStaticShape() && typeOf(indices).getNumElements() <= 1))
    return true;
  Value source = findIntegerSource(indices);
  if (auto unique = source.getDefiningOp<TF::UniqueOp>())
    return source == unique.getY();
  DenseIntElementsAttr constant = findIntegers(source);
  DenseSet<APInt> seen;
  return constant &&
         llvm::all_of(constant, [&](const APInt &row) { return seen.insert(row).second; });
}

/// The types of the matched op's variables, and of the values that must be like them.
static SmallVector<TensorType> variableLikeTypes(OpBuilder &builder) {
  Operation *op = matchedOp(builder);
  SmallVector<TensorType> types = llvm::map_to_vector(variableTypedValues(op), typeOf);
  if (types.empty())
    return types;
  for (Value handle : op->getOperands())
    if (TensorType subtype = tf_type::isHandle(handle.getType()) ? findSubtype(handle) : nullptr)
      types.push_back(subtype);
  return types;
}

bool dtypesAgree(OpBuilder &builder) {
  return llvm::all_equal(llvm::map_range(variableLikeTypes(builder), tf_type::getPlainElementType));
}

bool shapesBroadcast(OpBuilder &builder) {
  SmallVector<TensorType> types = variableLikeTypes(builder);
  types.erase(llvm::unique(types), types.end());
  for (auto [position, lhs] : llvm::enumerate(types))
    for (TensorType rhs : ArrayRef(types).take_front(position))
      if (!tf_type::areCompatible(lhs.cloneWith(std::nullopt, rhs.getElementType()), rhs))
        return false;
  return true;
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

Value read(OpBuilder &builder, Location loc, Value handle, Value rows) {
  TensorType type = findVariableType(handle, matchedOp(builder));
  Value value =
      TF::ReadVariableOp::create(builder, loc, type ? type : findVariableType(handle), handle);
  return rows ? rowsOf(builder, loc, value, rows) : value;
}

void store(OpBuilder &builder, Location loc, Value handle, Value value) {
  TF::AssignVariableOp::create(builder, loc, handle, value, BoolAttr());
}

void store(OpBuilder &builder, Location loc, Value handle, Value rows, Value value) {
  if (rows)
    value = TF::TensorScatterUpdateOp::create(
        builder, loc, ValueRange{read(builder, loc, handle), column(builder, loc, rows), value});
  store(builder, loc, handle, value);
}

static Value castTo(OpBuilder &builder, Location loc, Value value, Type type) {
  return value.getType() == type ? value
                                 : TF::CastOp::create(builder, loc, type, value, BoolAttr());
}

Value result(OpBuilder &builder, Location loc, Value value) {
  return castTo(builder, loc, value, matchedOp(builder)->getResult(0).getType());
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

Value scalarLike(OpBuilder &builder, Location loc, int64_t number, Value like) {
  Type element = dtypeOf(like);
  auto complex = dyn_cast<ComplexType>(element);
  auto type = RankedTensorType::get({}, element);
  DenseElementsAttr value;
  if (auto real = dyn_cast<FloatType>(complex ? complex.getElementType() : element)) {
    APFloat part = builder.getFloatAttr(real, static_cast<double>(number)).getValue();
    value = complex ? DenseElementsAttr::get(
                          type, std::complex(part, APFloat::getZero(part.getSemantics())))
                    : DenseElementsAttr::get(type, part);
  } else if (element.isInteger()) {
    value = DenseElementsAttr::get(
        type, APInt(64, number, true).sextOrTrunc(element.getIntOrFloatBitWidth()));
  } else {
    // `dense` cannot hold quantized types.
    return castTo(builder, loc, index(builder, loc, number), type);
  }
  return TF::ConstOp::create(builder, loc, value);
}

Value index(OpBuilder &builder, Location loc, int64_t number) {
  auto type = RankedTensorType::get({}, builder.getI64Type());
  return TF::ConstOp::create(builder, loc, DenseElementsAttr::get(type, number));
}

Value indices(OpBuilder &builder, Location loc, ArrayRef<int64_t> numbers) {
  return TF::ConstOp::create(builder, loc, builder.getI64TensorAttr(numbers));
}

Value text(OpBuilder &builder, Location loc, StringRef words) {
  auto type = RankedTensorType::get({}, builder.getType<tf_type::StringType>());
  return TF::ConstOp::create(builder, loc, DenseElementsAttr::get(type, ArrayRef(words)));
}

ElementsAttr staticShape(Value handle, Type element) {
  ArrayRef<int64_t> shape = findSubtype(handle).getShape();
  return DenseElementsAttr::get(RankedTensorType::get(std::ssize(shape), element),
                                llvm::map_to_vector(shape, [&](int64_t size) {
                                  return APInt(64, size).trunc(element.getIntOrFloatBitWidth());
                                }));
}

//===----------------------------------------------------------------------===//
// Conversions and shapes
//===----------------------------------------------------------------------===//

Value convert(OpBuilder &builder, Location loc, Value value, Type element) {
  return castTo(builder, loc, value, typeOf(value).cloneWith(std::nullopt, element));
}

Value widen(OpBuilder &builder, Location loc, Value value) {
  Type wide = builder.getF64Type();
  return convert(builder, loc, value,
                 isa<ComplexType>(dtypeOf(value)) ? ComplexType::get(wide) : wide);
}

Value shapeOf(OpBuilder &builder, Location loc, Value value) {
  int64_t rank = rankOf(value);
  auto type = RankedTensorType::get(rank < 0 ? ShapedType::kDynamic : rank, builder.getI64Type());
  return TF::ShapeOp::create(builder, loc, type, value);
}

Value sizeOf(OpBuilder &builder, Location loc, Value value) {
  return TF::SizeOp::create(builder, loc, RankedTensorType::get({}, builder.getI64Type()), value);
}

Value range(OpBuilder &builder, Location loc, Value count) {
  return TF::RangeOp::create(builder, loc,
                             ValueRange{index(builder, loc, 0), count, index(builder, loc, 1)});
}

Value rowsOf(OpBuilder &builder, Location loc, Value value, Value rows) {
  return TF::GatherV2Op::create(builder, loc, ValueRange{value, rows, index(builder, loc, 0)});
}

Value slice(OpBuilder &builder, Location loc, Value vector, int64_t begin, int64_t size) {
  auto type = RankedTensorType::get(size < 0 ? ShapedType::kDynamic : size, dtypeOf(vector));
  return TF::SliceOp::create(
      builder, loc, type,
      ValueRange{vector, indices(builder, loc, begin), indices(builder, loc, size)});
}

Value concat(OpBuilder &builder, Location loc, ArrayRef<Value> parts) {
  return TF::ConcatV2Op::create(builder, loc, parts, index(builder, loc, 0));
}

Value column(OpBuilder &builder, Location loc, Value value) {
  TensorType type = typeOf(value).cloneWith(std::nullopt, dtypeOf(value));
  if (auto ranked = dyn_cast<RankedTensorType>(type))
    type = RankedTensorType(RankedTensorType::Builder(ranked).insertDim(1, ranked.getRank()));
  return TF::ExpandDimsOp::create(builder, loc, type, value, index(builder, loc, -1));
}

} // namespace mlir::tfx::drr
