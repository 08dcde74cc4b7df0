#include "Converter.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <bit>

namespace mlir::tfx::graph {
namespace {

static_assert(std::endian::native == std::endian::little, "tensor bytes are copied as they are");

constexpr llvm::StringLiteral kTensorPrefix = "tftensor$";
constexpr uint64_t kMaxPaddedBytes = 256 << 20;

/// MLIR stores these differently from TensorFlow, which gives each a byte.
bool isSubByte(Type element) {
  return element.isIntOrFloat() && element.getIntOrFloatBitWidth() < 8;
}

template <typename T>
std::string lowBytes(const google::protobuf::RepeatedField<T> &values, size_t width) {
  std::string bytes;
  for (const T &value : values)
    bytes.append(reinterpret_cast<const char *>(&value), width);
  return bytes;
}

/// The `*_val` list of a numeric tensor, laid out like `tensor_content`.
std::string listedBytes(const proto::Tensor &tensor, Type element) {
  size_t width = tf_type::getElementBytes(element);
  switch (tensor.dtype()) {
  case proto::DT_FLOAT:
    return lowBytes(tensor.float_val(), width);
  case proto::DT_DOUBLE:
    return lowBytes(tensor.double_val(), width);
  case proto::DT_COMPLEX64:
    return lowBytes(tensor.scomplex_val(), width / 2);
  case proto::DT_COMPLEX128:
    return lowBytes(tensor.dcomplex_val(), width / 2);
  case proto::DT_HALF:
  case proto::DT_BFLOAT16:
    return lowBytes(tensor.half_val(), width);
  case proto::DT_INT64:
    return lowBytes(tensor.int64_val(), width);
  case proto::DT_UINT32:
    return lowBytes(tensor.uint32_val(), width);
  case proto::DT_UINT64:
    return lowBytes(tensor.uint64_val(), width);
  case proto::DT_BOOL:
    return lowBytes(tensor.bool_val(), width);
  default:
    return isa<FloatType>(element) ? tensor.float8_val() : lowBytes(tensor.int_val(), width);
  }
}

template <typename T>
void appendFields(google::protobuf::RepeatedField<T> *values, ArrayRef<char> bytes, size_t width) {
  for (; !bytes.empty(); bytes = bytes.drop_front(width))
    std::memcpy(values->Add(), bytes.data(), width);
}

/// Lists the one value of a splat; the inverse of `listedBytes`.
void listValue(DenseElementsAttr splat, proto::Tensor &tensor) {
  Type element = splat.getElementType();
  if (auto complex = dyn_cast<ComplexType>(element)) {
    if (complex.getElementType().isF32())
      return appendFields(tensor.mutable_scomplex_val(), splat.getRawData(), sizeof(float));
    return appendFields(tensor.mutable_dcomplex_val(), splat.getRawData(), sizeof(double));
  }
  APInt bits = isa<FloatType>(element) ? splat.getSplatValue<APFloat>().bitcastToAPInt()
                                       : splat.getSplatValue<APInt>();
  switch (tensor.dtype()) {
  case proto::DT_FLOAT:
    return tensor.add_float_val(bits.bitsToFloat());
  case proto::DT_DOUBLE:
    return tensor.add_double_val(bits.bitsToDouble());
  case proto::DT_HALF:
  case proto::DT_BFLOAT16:
    return tensor.add_half_val(static_cast<int32_t>(bits.getZExtValue()));
  case proto::DT_INT64:
    return tensor.add_int64_val(bits.getSExtValue());
  case proto::DT_UINT32:
    return tensor.add_uint32_val(bits.getZExtValue());
  case proto::DT_UINT64:
    return tensor.add_uint64_val(bits.getZExtValue());
  case proto::DT_BOOL:
    return tensor.add_bool_val(bits.getBoolValue());
  default:
    if (isa<FloatType>(element))
      return tensor.set_float8_val(std::string(1, static_cast<char>(bits.getZExtValue())));
    return tensor.add_int_val(static_cast<int32_t>(element.isUnsignedInteger()
                                                       ? static_cast<int64_t>(bits.getZExtValue())
                                                       : bits.getSExtValue()));
  }
}

/// `bytes` holds one element or all of them.
DenseElementsAttr fromBytes(ShapedType type, StringRef bytes) {
  Type element = type.getElementType();
  if (element.isInteger(1))
    return DenseElementsAttr::get(
        type, ArrayRef(llvm::map_to_vector(bytes, [](char c) { return c != 0; })));
  std::string masked;
  if (isSubByte(element)) {
    for (unsigned char byte : bytes)
      masked.push_back(static_cast<char>(byte & ((1U << element.getIntOrFloatBitWidth()) - 1)));
    bytes = masked;
  }
  return DenseElementsAttr::getFromRawBuffer(type, {bytes.data(), bytes.size()});
}

} // namespace

Expected<ElementsAttr> Converter::importTensor(const proto::Tensor &tensor) {
  Expected<TensorType> type = importTensorType(tensor.dtype(), &tensor.tensor_shape());
  if (!type)
    return type.takeError();
  Type element = type->getElementType();
  size_t width = tf_type::getElementBytes(element);
  std::optional<int64_t> total = std::max<int64_t>(width, 1);
  if (!type->hasStaticShape() || tf_type::isRef(*type))
    return error("a tensor cannot have the type {0}", *type);
  for (int64_t size : type->getShape())
    if (total = llvm::checkedMul(*total, std::max<int64_t>(size, 1)); !total)
      return error("a tensor of type {0} is too large to exist", *type);
  uint64_t count = type->getNumElements();

  bool isString = isa<tf_type::StringType>(element);
  std::string listed = width && tensor.tensor_content().empty() ? listedBytes(tensor, element) : "";
  StringRef bytes = tensor.tensor_content().empty() ? listed : tensor.tensor_content();
  uint64_t given = width ? bytes.size() / width : tensor.string_val_size();
  if (width && (bytes.size() % width || (listed.empty() && given && given != count)))
    return error(
        "the size of a tensor contradicts its shape: {0} has {1} elements, but it holds {2} bytes",
        *type, count, bytes.size());
  // Like TensorFlow, ignore the surplus of a list.
  given = std::min(given, count);
  bytes = width ? bytes.take_front(given * width) : bytes;

  if (!isa<IntegerType, FloatType, ComplexType>(element) && (!isString || !bytes.empty()))
    return cast<ElementsAttr>(
        tf_type::TensorProtoAttr::get(context, *type, kTensorPrefix.str() + toText(tensor)));

  // An empty list means zeros, and a short one repeats its last value.
  uint64_t stored = given > 1 ? count : std::min<uint64_t>(count, 1);
  uint64_t unit = isString ? sizeof(StringRef) +
                                 (given ? tensor.string_val(static_cast<int>(given) - 1).size() : 0)
                           : width;
  paddedBytes = llvm::SaturatingMultiplyAdd(stored - given, unit, paddedBytes);
  if (paddedBytes > kMaxPaddedBytes)
    return error("a short list of values would expand to a huge tensor, {0}; the limit is {1} MiB "
                 "for the graph",
                 *type, kMaxPaddedBytes >> 20);
  if (isString) {
    SmallVector<StringRef> strings(tensor.string_val().begin(),
                                   tensor.string_val().begin() + static_cast<int>(given));
    strings.resize(stored, given ? strings.back() : "");
    return DenseElementsAttr::get(*type, strings);
  }
  if (given < stored) {
    std::string last = given ? listed.substr(listed.size() - width) : std::string(width, '\0');
    for (; given < stored; ++given)
      listed += last;
    bytes = listed;
  }
  return fromBytes(*type, bytes);
}

bool Converter::takeExpansion(uint64_t size) {
  if (!expandsSplats || llvm::SaturatingAdd(paddedBytes, size) > kMaxPaddedBytes)
    return false;
  paddedBytes += size;
  return true;
}

Error Converter::exportTensor(ElementsAttr value, proto::Tensor &tensor) {
  if (auto opaque = dyn_cast<tf_type::TensorProtoAttr>(value)) {
    StringRef text = opaque.getValue();
    return text.consume_front(kTensorPrefix)
               ? mergeText(text, tensor)
               : error("a tensor_proto must start with {0}", kTensorPrefix);
  }
  if (tf_type::isElided(value))
    return error("the constant {0}", tf_type::kElidedAdvice);
  Expected<proto::DataType> dtype = exportType(value.getElementType());
  if (!dtype)
    return dtype.takeError();
  tensor.set_dtype(*dtype);
  *tensor.mutable_tensor_shape() = exportShape(value.getType());

  if (auto strings = dyn_cast<DenseStringElementsAttr>(value);
      strings && *dtype == proto::DT_STRING) {
    for (StringRef text : strings.getRawStringData())
      tensor.add_string_val(text.str());
    if (tensor.string_val_size() == 1 &&
        takeExpansion(llvm::SaturatingMultiply<uint64_t>(
            value.getNumElements(), sizeof(StringRef) + tensor.string_val(0).size())))
      while (tensor.string_val_size() < value.getNumElements())
        tensor.add_string_val(tensor.string_val(0));
    return Error::success();
  }
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  if (!dense && !isa<DenseResourceElementsAttr>(value))
    return error("a GraphDef cannot hold this kind of tensor attribute");
  if (value.empty())
    return Error::success();
  uint64_t size = llvm::SaturatingMultiply<uint64_t>(
      value.getNumElements(), tf_type::getElementBytes(value.getElementType()));
  bool isSplat = dense && dense.isSplat();
  // A scalar's one listed value is already the full form.
  if (isSplat && (value.getShapedType().getRank() == 0 || !takeExpansion(size))) {
    listValue(dense, tensor);
    return Error::success();
  }

  exportedBytes += size;
  if (exportedBytes > kMaxMessageBytes)
    return error("with this constant the graph is above protobuf's limit of 2 GB");
  std::string &content = *tensor.mutable_tensor_content();
  if (dense && value.getElementType().isInteger(1)) {
    llvm::append_range(content, dense.getValues<bool>());
  } else {
    content.reserve(size);
    content = tf_type::getRawBytes(value);
    while (isSplat && content.size() < size)
      content.append(content, 0, size - content.size());
  }
  return content.size() == size ? Error::success()
                                : error("the size of the constant contradicts its shape");
}

} // namespace mlir::tfx::graph
