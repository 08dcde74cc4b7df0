#include "Converter.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Graph/GraphDef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::tfx::graph {

Converter::Converter(MLIRContext *context) : context(context) {
  // The reference types by DataType number, from 1. Each knows its value type.
  static constexpr std::array kRefs = {"f32",
                                       "f64",
                                       "int32",
                                       "uint8",
                                       "int16",
                                       "int8",
                                       "string",
                                       "complex64",
                                       "int64",
                                       "bool",
                                       "qint8",
                                       "quint8",
                                       "qint32",
                                       "bfloat16",
                                       "qint16",
                                       "quint16",
                                       "uint16",
                                       "complex128",
                                       "half",
                                       "resource",
                                       "variant",
                                       "uint32",
                                       "uint64",
                                       "float8e5m2",
                                       "float8e4m3fn",
                                       "float8e4m3fnuz",
                                       "float8e4m3b11fnuz",
                                       "float8e5m2fnuz",
                                       "int4",
                                       "uint4",
                                       "int2",
                                       "uint2",
                                       "float4e2m1fn"};
  context->getOrLoadDialect<tf_type::TFTypeDialect>();
  for (auto [index, name] : llvm::enumerate(kRefs)) {
    auto ref =
        cast<tf_type::RefType>(parseType(("!tf_type." + Twine(name) + "ref").str(), context));
    int number = static_cast<int>(index) + 1;
    types[number] = ref.getValueType();
    types[number + kRefOffset] = ref;
    dtypes[ref.getValueType()] = static_cast<proto::DataType>(number);
    dtypes[ref] = static_cast<proto::DataType>(number + kRefOffset);
  }
}

Expected<Type> Converter::importType(proto::DataType dtype) const {
  if (Type type = proto::DataType_IsValid(dtype) ? types.lookup(dtype) : nullptr)
    return type;
  return error("{0} is not a valid dtype", static_cast<int>(dtype));
}

Expected<proto::DataType> Converter::exportType(Type type) const {
  Type element =
      tf_type::isRef(type) ? getElementTypeOrSelf(type) : tf_type::getPlainElementType(type);
  if (proto::DataType dtype = dtypes.lookup(element))
    return dtype;
  return error("TensorFlow has no dtype for {0}", type);
}

Expected<tf_type::ShapeAttr> Converter::importShape(const proto::TensorShape &shape) const {
  SmallVector<int64_t> sizes;
  for (const auto &dim : shape.dim()) {
    if (dim.size() < -1 || shape.unknown_rank())
      return error("{{{0}} is not a valid shape", toText(shape));
    sizes.push_back(dim.size() == -1 ? ShapedType::kDynamic : dim.size());
  }
  return tf_type::ShapeAttr::get(context, sizes, shape.unknown_rank());
}

Expected<TensorType> Converter::importTensorType(Type element,
                                                 const proto::TensorShape *shape) const {
  if (!shape || shape->unknown_rank())
    return UnrankedTensorType::get(element);
  Expected<tf_type::ShapeAttr> sizes = importShape(*shape);
  if (!sizes)
    return sizes.takeError();
  return RankedTensorType::get(sizes->getDimensions(), element);
}

proto::TensorShape Converter::exportShape(Type type) {
  proto::TensorShape shape;
  auto ranked = dyn_cast<RankedTensorType>(type);
  shape.set_unknown_rank(!ranked);
  for (int64_t size : ranked ? ranked.getShape() : ArrayRef<int64_t>())
    shape.add_dim()->set_size(ShapedType::isDynamic(size) ? -1 : size);
  return shape;
}

Expected<Type> Converter::importSubtypes(Type element,
                                         ArrayRef<proto::DtypeAndShape> subtypes) const {
  SmallVector<TensorType> tensors;
  for (const proto::DtypeAndShape &subtype : subtypes) {
    Type content;
    if (Error failure = importType(subtype.dtype()).moveInto(content))
      return failure;
    if (Error failure =
            importTensorType(content, &subtype.shape()).moveInto(tensors.emplace_back()))
      return failure;
  }
  if (isa<tf_type::ResourceType>(element))
    return tf_type::ResourceType::get(context, tensors);
  if (isa<tf_type::VariantType>(element))
    return tf_type::VariantType::get(context, tensors);
  return error("only a resource or a variant holds another type, not {0}", element);
}

Expected<Type> Converter::importHandleData(Type element, const AttrEntries &entries) const {
  const proto::AttrValue *contents = findAttr(entries, kHandleDtypes);
  const proto::AttrValue *shapes = findAttr(entries, kHandleShapes);
  if (!contents || !isa<tf_type::ResourceType, tf_type::VariantType>(element))
    return element;
  SmallVector<proto::DtypeAndShape, 1> subtypes;
  for (int index = 0; index < contents->list().type_size(); ++index) {
    proto::DtypeAndShape &subtype = subtypes.emplace_back();
    subtype.set_dtype(contents->list().type(index));
    // TensorFlow writes this for a list whose dtype it does not know.
    if (subtype.dtype() == proto::DT_INVALID)
      return element;
    if (shapes && index < shapes->list().shape_size())
      *subtype.mutable_shape() = shapes->list().shape(index);
    else
      subtype.mutable_shape()->set_unknown_rank(true);
  }
  return importSubtypes(element, subtypes);
}

Error Converter::exportHandleData(Type type, AttrEntries &entries) const {
  ArrayRef<TensorType> subtypes;
  if (auto resource = dyn_cast<tf_type::ResourceType>(getElementTypeOrSelf(type)))
    subtypes = resource.getSubtypes();
  else if (auto variant = dyn_cast<tf_type::VariantType>(getElementTypeOrSelf(type)))
    subtypes = variant.getSubtypes();
  if (subtypes.empty())
    return Error::success();
  proto::AttrValue::List &contents = *setAttr(entries, kHandleDtypes).mutable_list();
  proto::AttrValue::List &shapes = *setAttr(entries, kHandleShapes).mutable_list();
  for (TensorType subtype : subtypes) {
    Expected<proto::DataType> dtype = exportType(subtype);
    if (!dtype)
      return dtype.takeError();
    contents.add_type(*dtype);
    *shapes.add_shape() = exportShape(subtype);
  }
  return Error::success();
}

} // namespace mlir::tfx::graph

namespace mlir::tfx {

std::string describeTensor(proto::DataType dtype, const proto::TensorShape &shape) {
  std::string lower = StringRef(proto::DataType_Name(graph::withoutRef(dtype))).substr(3).lower();
  std::string name = llvm::StringSwitch<std::string>(lower)
                         .Case("half", "float16")
                         .Case("float", "float32")
                         .Case("double", "float64")
                         .Default(lower);
  if (shape.dim().empty())
    return name + (shape.unknown_rank() ? " of any shape" : " scalar");
  auto toText = [](const auto &dim) { return dim.size() < 0 ? "?" : std::to_string(dim.size()); };
  return name + " " + llvm::join(llvm::map_to_vector(shape.dim(), toText), "x");
}

std::string describeTensor(TensorType type) {
  auto dtype = llvm::expectedToOptional(graph::Converter(type.getContext()).exportType(type));
  return describeTensor(dtype.value_or(proto::DT_INVALID), graph::Converter::exportShape(type));
}

} // namespace mlir::tfx
