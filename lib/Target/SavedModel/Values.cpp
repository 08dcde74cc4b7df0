// Values that the reader needs to know itself.

#include "Plan.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Graph/GraphDef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace mlir::tfx::saved_model {
namespace {

/// The elements of a value as text, and the sizes of its lists.
struct Literal {
  SmallVector<std::string> elements;
  SmallVector<int64_t> shape;

  /// False if the lists do not make a tensor.
  bool add(const llvm::json::Value &value, size_t depth) {
    if (const llvm::json::Array *list = value.getAsArray()) {
      if (depth == shape.size() && elements.empty())
        shape.push_back(static_cast<int64_t>(list->size()));
      return depth < shape.size() && std::cmp_equal(shape[depth], list->size()) &&
             llvm::all_of(*list, [&](const auto &inner) { return add(inner, depth + 1); });
    }
    std::optional<StringRef> text = value.getAsString();
    elements.push_back(text ? text->str() : llvm::formatv("{0}", value).str());
    return depth == shape.size();
  }
};

/// Null if `text` is no value of the type.
Attribute parseElement(StringRef text, Type element) {
  text = text.trim();
  if (element.isInteger(1)) {
    bool isTrue = text.equals_insensitive("true") || text == "1";
    return isTrue || text.equals_insensitive("false") || text == "0"
               ? BoolAttr::get(element.getContext(), isTrue)
               : nullptr;
  }
  if (auto real = dyn_cast<FloatType>(element)) {
    APFloat number(real.getFloatSemantics());
    auto status =
        llvm::expectedToOptional(number.convertFromString(text, APFloat::rmNearestTiesToEven));
    return status && !(*status & APFloat::opOverflow) ? FloatAttr::get(element, number) : nullptr;
  }
  if (!isa<IntegerType>(element))
    return nullptr;
  unsigned width = element.getIntOrFloatBitWidth();
  if (uint64_t number = 0; element.isUnsignedInteger())
    return !text.getAsInteger(10, number) && llvm::isUIntN(width, number)
               ? IntegerAttr::get(element, APInt(width, number))
               : nullptr;
  int64_t number = 0;
  return !text.getAsInteger(10, number) && llvm::isIntN(width, number)
             ? IntegerAttr::get(element, number)
             : nullptr;
}

} // namespace

Expected<ElementsAttr> parseValue(StringRef text, TensorType type) {
  constexpr size_t kMaxRank = 32;
  Type element = type.getElementType();
  bool isString = isa<tf_type::StringType>(element);
  bool isScalar = type.hasRank() && type.getRank() == 0;
  Literal literal;
  if (text.starts_with("[") && !(isString && isScalar)) {
    auto json = text.take_while([](char c) { return c == '[' || c == ' '; }).count('[') > kMaxRank
                    ? std::nullopt
                    : llvm::expectedToOptional(llvm::json::parse(text));
    if (!json || !literal.add(*json, 0))
      return error("'{0}' is not a list like [[1, 2], [3, 4]]", text);
  } else if (isString || !text.contains(',')) {
    literal.elements.push_back(text.str());
    if (type.hasStaticShape())
      literal.shape.assign(type.getShape().begin(), type.getShape().end());
  } else {
    llvm::append_range(literal.elements, llvm::map_range(llvm::split(text, ','),
                                                         [](StringRef s) { return s.str(); }));
    literal.shape = {std::ssize(literal.elements)};
  }

  auto given = RankedTensorType::get(literal.shape, element);
  if (failed(verifyCompatibleShape(given, type)))
    return error("it is {0}, but '{1}' is {2}; write a list like [[1, 2], [3, 4]]",
                 describeTensor(type), text, describeTensor(given));
  if (isString)
    return DenseElementsAttr::get(given, ArrayRef(llvm::to_vector_of<StringRef>(literal.elements)));
  SmallVector<Attribute> values;
  for (const std::string &one : literal.elements)
    if (!values.emplace_back(parseElement(one, element)))
      return error("it is {0}, which '{1}' is no value of", describeTensor(type), one);
  return DenseElementsAttr::get(given, values);
}

std::optional<double> getScalar(ElementsAttr value) {
  constexpr unsigned kExactBits = std::numeric_limits<double>::digits;
  auto dense = dyn_cast_or_null<DenseIntOrFPElementsAttr>(value);
  if (!dense || dense.getType().getRank() != 0 || !dense.getElementType().isIntOrFloat())
    return std::nullopt;
  if (isa<FloatType>(dense.getElementType()))
    return dense.getSplatValue<APFloat>().convertToDouble();
  bool isSigned =
      !dense.getElementType().isUnsignedInteger() && !dense.getElementType().isInteger(1);
  APInt number = dense.getSplatValue<APInt>();
  if (isSigned ? !number.isSignedIntN(kExactBits) : !number.isIntN(kExactBits))
    return std::nullopt;
  return number.roundToDouble(isSigned);
}

std::optional<double> getScalar(const proto::Tensor &tensor, graph::Converter &converter) {
  if (!tensor.tensor_shape().dim().empty() || tensor.dtype() == proto::DT_STRING)
    return std::nullopt;
  return getScalar(llvm::expectedToOptional(converter.importTensor(tensor)).value_or(nullptr));
}

} // namespace mlir::tfx::saved_model
