// The words that make constants and conversions.

#include "tfx/Rewrite/Vocabulary.h"

#include "llvm/ADT/APSInt.h"

namespace mlir::tfx::drr {

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

/// `numbers` are integer and float attributes.
static Value numbersAs(OpBuilder &builder, Location loc, ArrayRef<Attribute> numbers,
                       RankedTensorType type) {
  Type element = type.getElementType();
  auto complex = dyn_cast<ComplexType>(element);
  if (auto real = dyn_cast<FloatType>(complex ? complex.getElementType() : element)) {
    auto parts = llvm::map_to_vector(numbers, [&](Attribute number) {
      auto integer = dyn_cast<IntegerAttr>(number);
      double value = integer ? integer.getValue().roundToDouble(!isa<BoolAttr>(number))
                             : cast<FloatAttr>(number).getValueAsDouble();
      return builder.getFloatAttr(real, value).getValue();
    });
    if (!complex)
      return TF::ConstOp::create(builder, loc, DenseElementsAttr::get(type, parts));
    auto values = llvm::map_to_vector(parts, [](const APFloat &part) {
      return std::complex(part, APFloat::getZero(part.getSemantics()));
    });
    return TF::ConstOp::create(builder, loc, DenseElementsAttr::get(type, values));
  }

  // `dense` cannot hold quantized types.
  Type held = element.isInteger() ? element : builder.getI64Type();
  auto values = llvm::map_to_vector(numbers, [&](Attribute number) {
    APSInt value(64, /*isUnsigned=*/false);
    bool isExact = false;
    if (auto real = dyn_cast<FloatAttr>(number))
      real.getValue().convertToInteger(value, APFloat::rmTowardZero, &isExact);
    else if (auto flag = dyn_cast<BoolAttr>(number))
      value = APInt(64, flag.getValue() ? 1 : 0);
    else
      value = cast<IntegerAttr>(number).getValue();
    return value.sextOrTrunc(held.getIntOrFloatBitWidth());
  });
  Value made = TF::ConstOp::create(builder, loc, DenseElementsAttr::get(type.clone(held), values));
  return convert(builder, loc, made, element);
}

Value constant(OpBuilder &builder, Location loc, Attribute attribute, Value like) {
  if (auto tensor = dyn_cast_or_null<ElementsAttr>(attribute)) {
    Value made = TF::ConstOp::create(builder, loc, tensor);
    return like ? convert(builder, loc, made, dtypeOf(like)) : made;
  }
  if (auto shape = dyn_cast_or_null<tf_type::ShapeAttr>(attribute))
    attribute =
        builder.getI64ArrayAttr(llvm::map_to_vector(shape.getDimensions(), [](int64_t size) {
          return ShapedType::isDynamic(size) ? -1 : size;
        }));

  // Anything else that is absent or has no tensor form counts as an empty list.
  SmallVector<Attribute> items;
  if (auto list = dyn_cast_or_null<ArrayAttr>(attribute))
    items.assign(list.begin(), list.end());
  bool isScalar = isa_and_nonnull<IntegerAttr, FloatAttr, StringAttr>(attribute);
  if (isScalar)
    items = {attribute};
  SmallVector<int64_t, 1> shape(isScalar ? 0 : 1, std::ssize(items));

  if (!items.empty() && llvm::all_of(items, llvm::IsaPred<StringAttr>)) {
    auto words =
        llvm::map_to_vector(items, [](Attribute s) { return cast<StringAttr>(s).strref(); });
    auto type = RankedTensorType::get(shape, builder.getType<tf_type::StringType>());
    return TF::ConstOp::create(builder, loc, DenseElementsAttr::get(type, ArrayRef(words)));
  }
  if (!llvm::all_of(items, llvm::IsaPred<IntegerAttr, FloatAttr>))
    return constant(builder, loc, nullptr, like);
  Type element = builder.getI64Type();
  if (like)
    element = dtypeOf(like);
  else if (!items.empty() && isa<FloatAttr, BoolAttr>(items[0]))
    element = cast<TypedAttr>(items[0]).getType();
  return numbersAs(builder, loc, items, RankedTensorType::get(shape, element));
}

Value index(OpBuilder &builder, Location loc, int64_t number) {
  auto type = RankedTensorType::get({}, builder.getI64Type());
  return TF::ConstOp::create(builder, loc, DenseElementsAttr::get(type, number));
}

Value indices(OpBuilder &builder, Location loc, ArrayRef<int64_t> numbers) {
  return TF::ConstOp::create(builder, loc, builder.getI64TensorAttr(numbers));
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

Value convert(OpBuilder &builder, Location loc, Value value, Type element) {
  Type type = cast<TensorType>(value.getType()).cloneWith(std::nullopt, element);
  return value.getType() == type ? value
                                 : TF::CastOp::create(builder, loc, type, value, BoolAttr());
}

} // namespace mlir::tfx::drr
