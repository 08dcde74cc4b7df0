#include "Converter.h"
#include "mlir/IR/Builders.h"

namespace mlir::tfx::graph {
namespace {

using proto::AttrValue;

/// A list's entries as values of their own, so that one conversion serves both.
std::vector<AttrValue> splitList(const AttrValue::List &list) {
  std::vector<AttrValue> values;
  for (const auto &entry : list.s())
    values.emplace_back().set_s(entry);
  for (int64_t entry : list.i())
    values.emplace_back().set_i(entry);
  for (float entry : list.f())
    values.emplace_back().set_f(entry);
  for (bool entry : list.b())
    values.emplace_back().set_b(entry);
  for (int entry : list.type())
    values.emplace_back().set_type(static_cast<proto::DataType>(entry));
  for (const auto &entry : list.shape())
    *values.emplace_back().mutable_shape() = entry;
  for (const auto &entry : list.tensor())
    *values.emplace_back().mutable_tensor() = entry;
  for (const auto &entry : list.func())
    *values.emplace_back().mutable_func() = entry;
  return values;
}

/// False if a list cannot hold such a value.
bool appendToList(AttrValue &value, AttrValue::List &list) {
  if (value.has_s())
    list.add_s(value.s());
  else if (value.has_i())
    list.add_i(value.i());
  else if (value.has_f())
    list.add_f(value.f());
  else if (value.has_b())
    list.add_b(value.b());
  else if (value.has_type())
    list.add_type(value.type());
  else if (value.has_shape())
    list.add_shape()->Swap(value.mutable_shape());
  else if (value.has_tensor())
    list.add_tensor()->Swap(value.mutable_tensor());
  else if (value.has_func())
    list.add_func()->Swap(value.mutable_func());
  else
    return false;
  return true;
}

/// Follows `f.` or `branches.0.` in `name` to the function that the rest of the name belongs to.
AttrEntries &findOwner(AttrEntries &entries, StringRef &name) {
  auto [head, rest] = name.split('.');
  if (rest.empty())
    return entries;
  for (proto::AttrEntry &entry : entries) {
    if (entry.key() != head)
      continue;
    AttrValue &value = *entry.mutable_value();
    int index = 0;
    if (value.has_func())
      return findOwner(*value.mutable_func()->mutable_attr(), name = rest);
    if (!rest.consumeInteger(10, index) && rest.consume_front(".") && index >= 0 &&
        index < value.list().func_size())
      return findOwner(*value.mutable_list()->mutable_func(index)->mutable_attr(), name = rest);
  }
  return entries;
}

} // namespace

Error Converter::importAttr(const proto::AttrEntry &entry, StringRef prefix, NamedAttrList &attrs) {
  if (entry.key().empty())
    return error("an attribute has no name");
  Expected<Attribute> value = importValue(entry.value(), prefix + entry.key(), attrs);
  if (!value)
    return error("attribute '{0}': {1}", entry.key(), toString(value.takeError()));
  attrs.set(StringAttr::get(context, prefix + entry.key()), *value);
  return Error::success();
}

Expected<Attribute> Converter::importValue(const AttrValue &value, const Twine &name,
                                           NamedAttrList &attrs) {
  Builder builder(context);
  switch (value.value_case()) {
  case AttrValue::kS:
    return builder.getStringAttr(value.s());
  case AttrValue::kI:
    return builder.getI64IntegerAttr(value.i());
  case AttrValue::kF:
    return builder.getF32FloatAttr(value.f());
  case AttrValue::kB:
    return builder.getBoolAttr(value.b());
  case AttrValue::kShape:
    return importShape(value.shape());
  case AttrValue::kTensor:
    return importTensor(value.tensor());
  case AttrValue::kPlaceholder:
    return builder.getAttr<tf_type::PlaceholderAttr>(value.placeholder());
  case AttrValue::kType: {
    // Some ops use DT_INVALID to say "none".
    Expected<Type> type =
        value.type() == proto::DT_INVALID ? builder.getNoneType() : importType(value.type());
    return type ? Expected<Attribute>(TypeAttr::get(*type)) : type.takeError();
  }
  case AttrValue::kFunc:
    for (const proto::AttrEntry &entry : value.func().attr())
      if (Error failure = importAttr(entry, (name + ".").str(), attrs))
        return failure;
    if (value.func().name().empty())
      return builder.getAttr<tf_type::FuncAttr>(SymbolRefAttr::get(context, ""),
                                                builder.getDictionaryAttr({}));
    return SymbolRefAttr::get(context, value.func().name());
  case AttrValue::kList: {
    SmallVector<Attribute> entries;
    for (const AttrValue &entry : splitList(value.list()))
      if (Error failure = importValue(entry, name + "." + Twine(entries.size()), attrs)
                              .moveInto(entries.emplace_back()))
        return failure;
    return builder.getArrayAttr(entries);
  }
  case AttrValue::VALUE_NOT_SET:
    break;
  }
  return builder.getUnitAttr();
}

Error Converter::exportAttrs(ArrayRef<NamedAttribute> attrs, StringRef prefix, AttrEntries &entries,
                             const Signature *signature) {
  // Sorted by name, so a function comes before its own attributes.
  for (NamedAttribute attr : attrs) {
    StringRef name = attr.getName();
    if (!name.consume_front(prefix))
      continue;
    const proto::OpDef::Attr *declared = signature ? signature->findAttr(name) : nullptr;
    bool isText = declared && StringRef(declared->type()).contains("string");
    AttrEntries &owner = findOwner(entries, name);
    if (Error failure = exportValue(attr.getValue(), isText, setAttr(owner, name)))
      return error("attribute '{0}': {1}", attr.getName().getValue(), toString(std::move(failure)));
  }
  return Error::success();
}

Error Converter::exportValue(Attribute attr, bool isText, AttrValue &value) {
  if (auto text = dyn_cast<StringAttr>(attr)) {
    StringRef rest = text;
    proto::DataType dtype = proto::DT_INVALID;
    if (!isText && rest.consume_front("tfshape$"))
      return mergeText(rest, *value.mutable_shape());
    if (!isText && rest.consume_front("tfdtype$") && proto::DataType_Parse(rest.str(), &dtype))
      value.set_type(dtype);
    else
      value.set_s(text.str());
  } else if (auto boolean = dyn_cast<BoolAttr>(attr)) {
    value.set_b(boolean.getValue());
  } else if (auto integer = dyn_cast<IntegerAttr>(attr);
             integer && integer.getValue().getBitWidth() <= 64) {
    APInt bits = integer.getValue();
    value.set_i(integer.getType().isUnsignedInteger() ? static_cast<int64_t>(bits.getZExtValue())
                                                      : bits.getSExtValue());
  } else if (auto real = dyn_cast<FloatAttr>(attr)) {
    value.set_f(static_cast<float>(real.getValueAsDouble()));
  } else if (auto type = dyn_cast<TypeAttr>(attr)) {
    Expected<proto::DataType> dtype =
        isa<NoneType>(type.getValue()) ? proto::DT_INVALID : exportType(type.getValue());
    if (!dtype)
      return dtype.takeError();
    value.set_type(*dtype);
  } else if (auto shape = dyn_cast<tf_type::ShapeAttr>(attr)) {
    value.mutable_shape()->set_unknown_rank(shape.getUnranked());
    for (int64_t size : shape.getDimensions())
      value.mutable_shape()->add_dim()->set_size(std::max<int64_t>(size, -1));
  } else if (auto tensor = dyn_cast<ElementsAttr>(attr)) {
    return exportTensor(tensor, *value.mutable_tensor());
  } else if (auto placeholder = dyn_cast<tf_type::PlaceholderAttr>(attr)) {
    value.set_placeholder(placeholder.getValue().str());
  } else if (auto symbol = dyn_cast<FlatSymbolRefAttr>(attr)) {
    value.mutable_func()->set_name(symbol.getValue().str());
  } else if (auto function = dyn_cast<tf_type::FuncAttr>(attr)) {
    value.mutable_func()->set_name(function.getName().getLeafReference().str());
    return exportAttrs(function.getAttrs().getValue(), "", *value.mutable_func()->mutable_attr());
  } else if (auto list = dyn_cast<ArrayAttr>(attr)) {
    value.mutable_list();
    for (Attribute element : list) {
      AttrValue entry;
      if (Error failure = exportValue(element, isText, entry))
        return failure;
      if (!appendToList(entry, *value.mutable_list()))
        return error("a GraphDef cannot hold {0} in a list", element);
    }
  } else if (!isa<UnitAttr>(attr)) {
    return error("a GraphDef cannot hold {0}", attr);
  }
  return Error::success();
}

} // namespace mlir::tfx::graph
