#include "tfx/Dialect/TFType.h"

#include "mlir/Dialect/Traits.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

#include "tfx/Dialect/TFType.dialect.cpp.inc"
#include "tfx/Dialect/TFType.type-interface.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "tfx/Dialect/TFType.typedef.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "tfx/Dialect/TFType.attrdef.cpp.inc"

namespace mlir::tf_type {

void TFTypeDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "tfx/Dialect/TFType.typedef.cpp.inc"
      >();
  addAttributes<
#define GET_ATTRDEF_LIST
#include "tfx/Dialect/TFType.attrdef.cpp.inc"
      >();
}

bool isHandle(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  return tensor && isa<ResourceType, ResourceRefType>(tensor.getElementType());
}

bool isRef(Type type) { return isa<RefType>(getElementTypeOrSelf(type)); }

TensorType getHandleSubtype(Type type) {
  auto resource = dyn_cast<ResourceType>(getElementTypeOrSelf(type));
  return resource && resource.getSubtypes().size() == 1 ? resource.getSubtypes()[0] : nullptr;
}

Type getPlainElementType(Type type) {
  auto ranked = dyn_cast<RankedTensorType>(type);
  Type element = ranked ? ranked.getElementType() : getElementTypeOrSelf(type);
  // The verifier asks this of every value, and interfaces are slow to look up.
  if (isa<Float32Type, IntegerType>(element))
    return element;
  return TypeSwitch<Type, Type>(element)
      .Case([](RefType ref) { return ref.getValueType(); })
      .Case<ResourceType, VariantType>(
          [&](auto nested) { return nested.get(type.getContext(), {}); })
      .Default(element);
}

/// The place of `element` among `Types`, from 1; or 0.
template <typename... Types>
static unsigned findAmong(Type element) {
  unsigned place = 0;
  return ((++place, isa<Types>(element)) || ...) ? place : 0;
}

unsigned getDtypeNumber(Type type) {
  Type element = getPlainElementType(type);
  if (auto integer = dyn_cast<IntegerType>(element)) {
    // By the logarithm of the width.
    static constexpr std::array<uint8_t, 7> kSignless = {10, 31, 29, 6, 5, 3, 9};
    static constexpr std::array<uint8_t, 7> kUnsigned = {0, 32, 30, 4, 17, 22, 23};
    unsigned width = integer.getWidth();
    if (integer.isSigned() || !llvm::isPowerOf2_32(width) || width > 64)
      return 0;
    return (integer.isUnsigned() ? kUnsigned : kSignless)[llvm::Log2_32(width)];
  }
  if (auto complex = dyn_cast<ComplexType>(element))
    return std::array{0, 8, 18}[findAmong<Float32Type, Float64Type>(complex.getElementType())];
  static constexpr std::array<uint8_t, 19> kNumbers = {0,  1,  2,  19, 14, 20, 21, 7,  11, 12,
                                                       13, 15, 16, 24, 25, 26, 27, 28, 33};
  return kNumbers[findAmong<Float32Type, Float64Type, Float16Type, BFloat16Type, ResourceType,
                            VariantType, StringType, Qint8Type, Quint8Type, Qint32Type, Qint16Type,
                            Quint16Type, Float8E5M2Type, Float8E4M3FNType, Float8E4M3FNUZType,
                            Float8E4M3B11FNUZType, Float8E5M2FNUZType, Float4E2M1FNType>(element)];
}

bool isTensorOf(Type type, uint64_t dtypes) {
  auto tensor = dyn_cast<TensorType>(type);
  if (!tensor)
    return false;
  return dtypes ? ((dtypes >> getDtypeNumber(type)) & 1) != 0
                : !isa<IndexType, VectorType>(tensor.getElementType());
}

size_t getElementBytes(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    return 2 * getElementBytes(complex.getElementType());
  if (element.isIntOrFloat())
    return llvm::divideCeil(element.getIntOrFloatBitWidth(), 8);
  if (isa<Qint32Type>(element))
    return 4;
  if (isa<Qint16Type, Quint16Type>(element))
    return 2;
  return isa<Qint8Type, Quint8Type>(element) ? 1 : 0;
}

bool areCompatible(Type lhs, Type rhs) {
  auto left = dyn_cast<TensorType>(lhs);
  auto right = dyn_cast<TensorType>(rhs);
  if (!left || !right)
    return lhs == rhs;
  SmallVector<int64_t> shape;
  return getPlainElementType(lhs) == getPlainElementType(rhs) &&
         (!left.hasRank() || !right.hasRank() ||
          OpTrait::util::getBroadcastedShape(left.getShape(), right.getShape(), shape));
}

bool areCastCompatible(Type lhs, Type rhs) {
  return lhs == rhs || (isa<TensorType>(lhs) && isa<TensorType>(rhs) &&
                        getPlainElementType(lhs) == getPlainElementType(rhs) &&
                        succeeded(verifyCompatibleShape(lhs, rhs)));
}

bool isElided(ElementsAttr value) {
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  return resource && !resource.getRawHandle().getBlob();
}

StringRef getRawBytes(ElementsAttr value) {
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value))
    return llvm::toStringRef(dense.getRawData());
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  return resource ? llvm::toStringRef(resource.getData()) : "";
}

Attribute ShapeAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  if (succeeded(parser.parseOptionalStar()))
    return parser.parseGreater() ? nullptr : get(parser.getContext(), {}, /*unranked=*/true);
  // Unlike a tensor type, this may also say -1.
  SmallVector<int64_t> dimensions;
  while (failed(parser.parseOptionalGreater())) {
    if (!dimensions.empty() && parser.parseXInDimensionList())
      return {};
    dimensions.push_back(ShapedType::kDynamic);
    if (failed(parser.parseOptionalQuestion()) && parser.parseDecimalInteger(dimensions.back()))
      return {};
  }
  return get(parser.getContext(), dimensions, /*unranked=*/false);
}

void ShapeAttr::print(AsmPrinter &printer) const {
  printer << (getUnranked() ? "<*" : "<");
  printer.printDimensionList(getDimensions());
  printer << '>';
}

// TensorFlow writes a function without a name as `""`.
Attribute FuncAttr::parse(AsmParser &parser, Type) {
  Attribute name;
  DictionaryAttr attrs;
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseLess() || parser.parseAttribute(name) || parser.parseComma() ||
      parser.parseAttribute(attrs) || parser.parseGreater())
    return {};
  if (auto text = dyn_cast<StringAttr>(name); text && text.empty())
    name = SymbolRefAttr::get(text);
  if (auto symbol = dyn_cast<SymbolRefAttr>(name))
    return get(parser.getContext(), symbol, attrs);
  parser.emitError(loc, "expected a function's symbol, found ") << name;
  return {};
}

void FuncAttr::print(AsmPrinter &printer) const {
  StringAttr root = getName().getRootReference();
  printer << '<' << (root.empty() ? Attribute(root) : getName()) << ", " << getAttrs() << '>';
}

Attribute TensorProtoAttr::parse(AsmParser &parser, Type type) {
  std::string hex;
  std::string bytes;
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseColon() || parser.parseString(&hex))
    return {};
  StringRef digits = hex;
  if (!digits.consume_front("0x") || !llvm::tryGetFromHex(digits, bytes))
    return parser.emitError(loc, "expected hex digits that start with 0x"), Attribute();
  if (!isa_and_nonnull<TensorType>(type))
    return parser.emitError(loc, "expected a tensor type after the attribute"), Attribute();
  return get(parser.getContext(), cast<ShapedType>(type), bytes);
}

void TensorProtoAttr::print(AsmPrinter &printer) const {
  printer << " : \"0x" << llvm::toHex(getValue()) << '"';
}

template <typename Attr>
static Attribute parseSpelling(AsmParser &parser) {
  StringRef text = static_cast<DialectAsmParser &>(parser).getFullSymbolSpec();
  return Attr::get(parser.getContext(), text.ltrim().drop_front(Attr::getMnemonic().size()));
}

Attribute FullTypeAttr::parse(AsmParser &parser, Type) {
  return parseSpelling<FullTypeAttr>(parser);
}
void FullTypeAttr::print(AsmPrinter &printer) const { printer << getSpelling(); }
Attribute VersionAttr::parse(AsmParser &parser, Type) { return parseSpelling<VersionAttr>(parser); }
void VersionAttr::print(AsmPrinter &printer) const { printer << getSpelling(); }

} // namespace mlir::tf_type
