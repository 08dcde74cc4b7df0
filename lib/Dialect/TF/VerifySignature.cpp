// Checks an op against its row of the table of signatures.

#include "Rules.h"
#include "mlir/Dialect/Traits.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Dialect/TFTraits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::TF {
namespace {

using Args = ArrayRef<OpSignature::Arg>;

/// The first value of each type attribute, which the others must be like.
using TiedTypes = SmallVector<std::pair<const OpSignature::Arg *, Type>, 2>;

LogicalResult verifyValue(Operation *op, const OpSignature::Arg &arg, Type type, TiedTypes &tied) {
  // Most values repeat a type that has passed already.
  for (auto [first, firstType] : tied)
    if (type == firstType && first->typeAttr == arg.typeAttr && first->dtypes == arg.dtypes)
      return success();
  if (!tf_type::isTensorOf(type, arg.dtypes) && (arg.dtypes || !isa<TensorType>(type)))
    return op->emitOpError("does not allow ") << type << " for '" << arg.name << "'";
  if (!(arg.flags & OpSignature::Tied))
    return success();
  for (auto [first, firstType] : tied) {
    if (StringRef(first->typeAttr) != arg.typeAttr)
      continue;
    if (tf_type::getPlainElementType(type) == tf_type::getPlainElementType(firstType))
      return success();
    return op->emitOpError("needs one element type for '")
           << first->name << "' and '" << arg.name << "', but has " << firstType << " and " << type;
  }
  tied.emplace_back(&arg, type);
  return success();
}

LogicalResult verifyValues(Operation *op, Args args, ArrayRef<Type> types, StringRef what,
                           TiedTypes &tied) {
  size_t lists = llvm::count_if(args, [](const auto &arg) { return arg.isList(); });
  size_t singles = args.size() - lists;
  if (lists ? types.size() < singles : types.size() != singles)
    return op->emitOpError(lists ? "needs at least " : "needs ")
           << singles << " " << what << (singles == 1 ? "" : "s") << ", not " << types.size();
  for (const OpSignature::Arg &arg : args) {
    // Of several lists, only attributes that the IR may leave out tell the lengths.
    if (arg.isList() && lists > 1)
      break;
    size_t length = arg.isList() ? types.size() - singles : 1;
    for (Type type : types.take_front(length))
      if (failed(verifyValue(op, arg, type, tied)))
        return failure();
    types = types.drop_front(length);
    singles -= arg.isList() ? 0 : 1;
  }
  return success();
}

bool isOfKind(Attribute value, StringRef kind) {
  return llvm::StringSwitch<bool>(kind)
      .Case("bool", isa<BoolAttr>(value))
      .Case("int", isa<IntegerAttr>(value))
      .Case("float", isa<FloatAttr>(value))
      .Case("string", isa<StringAttr>(value))
      .Default(isa<ArrayAttr>(value));
}

LogicalResult verifyAttribute(Operation *op, const OpSignature::Attr &attr) {
  if (!(attr.flags & ~OpSignature::HasDefault) && !*attr.choices)
    return success();
  Attribute value = op->getAttr(attr.name);
  if (!value && (attr.flags & OpSignature::Required))
    return op->emitOpError("requires attribute '") << attr.name << "'";
  if (!value || isa<tf_type::PlaceholderAttr>(value))
    return success();

  auto refuse = [&] {
    return op->emitOpError("attribute '") << attr.name << "' cannot be " << value << "; it must ";
  };
  if ((attr.flags & OpSignature::OfKind) && !isOfKind(value, attr.kind))
    return refuse() << "be of the kind " << attr.kind;
  if (auto text = dyn_cast<StringAttr>(value);
      text && *attr.choices && !llvm::is_contained(llvm::split(attr.choices, '|'), text.getValue()))
    return refuse() << "be one of " << attr.choices;
  if (!(attr.flags & OpSignature::HasMinimum))
    return success();
  if (auto number = dyn_cast<IntegerAttr>(value); number && number.getValue().slt(attr.minimum))
    return refuse() << "be at least " << attr.minimum;
  if (auto list = dyn_cast<ArrayAttr>(value); list && std::ssize(list) < attr.minimum)
    return refuse() << "have at least " << attr.minimum << " entries";
  return success();
}

} // namespace

bool shapesFit(Operation *op, TypeRange operands, const OpSignature &signature) {
  if (signature.flags & OpSignature::KeepsShape)
    return succeeded(verifyCompatibleShape(operands[0], op->getResult(0).getType()));
  if (!(signature.flags & OpSignature::Broadcasts))
    return true;
  if (auto strict = op->getAttrOfType<BoolAttr>("incompatible_shape_error");
      strict && !strict.getValue())
    return true;

  SmallVector<int64_t> shape;
  bool isComplete = true;
  for (Type type : operands) {
    auto ranked = dyn_cast<RankedTensorType>(type);
    isComplete &= !!ranked;
    if (ranked && ranked.getRank() != 0 && ranked.getShape() != ArrayRef(shape) &&
        !OpTrait::util::getBroadcastedShape(SmallVector<int64_t>(shape), ranked.getShape(), shape))
      return false;
  }
  auto result = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  return !result || (isComplete && shape == result.getShape()) ||
         succeeded(verifyCompatibleShape(result.getShape().take_back(shape.size()), shape));
}

LogicalResult verifySignature(Operation *op, const OpSignature &signature) {
  if (!(signature.flags & OpSignature::Verified))
    return success();
  // A TypeRange would call into MLIR for each element.
  SmallVector<Type, 12> operands(op->getOperandTypes());
  SmallVector<Type, 2> results(op->getResultTypes());
  TiedTypes tied;
  if (failed(verifyValues(op, signature.inputs, operands, "operand", tied)) ||
      failed(verifyValues(op, signature.outputs, results, "result", tied)))
    return failure();
  for (const OpSignature::Attr &attr : signature.attrs)
    if (failed(verifyAttribute(op, attr)))
      return failure();
  if (llvm::all_equal(llvm::concat<Type>(operands, results)) || shapesFit(op, operands, signature))
    return success();
  return op->emitOpError(signature.flags & OpSignature::KeepsShape
                             ? "keeps the shape of its operand, so cannot turn "
                             : "cannot broadcast the shapes of ")
         << op->getOperandTypes() << " to " << op->getResult(0).getType();
}

bool fitsHandle(Type value, Type handle) {
  TensorType subtype = tf_type::getHandleSubtype(handle);
  // An assignment may change a variable's shape, so the kernel checks only the dtype.
  return !subtype || tf_type::getPlainElementType(subtype) == tf_type::getPlainElementType(value);
}

LogicalResult verifyReadType(Operation *read) {
  Type handle = read->getOperand(0).getType();
  Type value = read->getResult(0).getType();
  if (fitsHandle(value, handle))
    return success();
  return read->emitOpError("asks for ")
         << value << ", but the variable has type " << tf_type::getHandleSubtype(handle);
}

} // namespace mlir::TF
