#include "Export.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Dialect/TF.h"

#include <numeric>

namespace mlir::tfx::graph {

/// The length of each argument, if `total` values are spread over `args`.
static Expected<SmallVector<int32_t>>
findSizes(const Args &args, size_t total, const AttrEntries &attrs, DenseI32ArrayAttr segments) {
  SmallVector<int32_t> sizes;
  if (segments && segments.size() == args.size()) {
    llvm::append_range(sizes, segments.asArrayRef());
  } else {
    llvm::SmallDenseSet<StringRef> lengths;
    for (const proto::OpDef::Arg &arg : args)
      if (!lengthAttr(arg).empty())
        lengths.insert(lengthAttr(arg));
    // One unknown length follows from the total. Of several, the attributes must give the others.
    constexpr int32_t kUnknown = -1;
    auto rest = static_cast<int64_t>(total);
    llvm::SmallDenseSet<StringRef> unknown;
    for (const proto::OpDef::Arg &arg : args) {
      const proto::AttrValue *given =
          lengths.size() > 1 ? findAttr(attrs, lengthAttr(arg)) : nullptr;
      if (lengthAttr(arg).empty())
        sizes.push_back(1);
      else if (given)
        sizes.push_back(given->has_i() ? static_cast<int32_t>(given->i())
                                       : given->list().type_size());
      else {
        sizes.push_back(kUnknown);
        unknown.insert(lengthAttr(arg));
      }
      rest -= std::max(sizes.back(), 0);
    }
    if (unknown.size() > 1)
      return error("it has several lists, and no attribute says how long they are");
    if (int64_t count = llvm::count(sizes, kUnknown))
      std::ranges::replace(sizes, kUnknown, static_cast<int32_t>(rest / count));
  }
  bool fits = llvm::all_of(llvm::zip(args, sizes), [](auto pair) {
    auto [arg, size] = pair;
    return lengthAttr(arg).empty() ? size == 1 : size >= 0;
  });
  if (!fits || std::reduce(sizes.begin(), sizes.end(), size_t{0}) != total)
    return error("its signature does not take or give {0} values", total);
  return sizes;
}

namespace {

/// What the arguments so far say about the attributes that they share with later ones.
struct DerivedAttrs {
  llvm::SmallDenseMap<StringRef, proto::DataType> dtypes;
  llvm::SmallDenseMap<StringRef, int32_t> lengths;
  llvm::SmallDenseMap<StringRef, TypeRange> lists;
};

} // namespace

static Error deriveAttrs(const Args &args, ArrayRef<int32_t> sizes, TypeRange types,
                         const Converter &converter, DerivedAttrs &bound, AttrEntries &attrs) {
  for (auto [arg, size] : llvm::zip(args, sizes)) {
    TypeRange own = types.take_front(size);
    types = types.drop_front(size);
    if (StringRef name = lengthAttr(arg); !name.empty())
      if (int32_t length = bound.lengths.try_emplace(name, size).first->second; length != size)
        return error("'{0}' must have {1} values, not {2}", arg.name(), length, size);
    if (!arg.number_attr().empty())
      setAttr(attrs, arg.number_attr()).set_i(size);
    proto::AttrValue::List *list = nullptr;
    if (!arg.type_list_attr().empty()) {
      list = setAttr(attrs, arg.type_list_attr()).mutable_list();
      TypeRange first = bound.lists.try_emplace(arg.type_list_attr(), own).first->second;
      for (auto [index, type, expected] : llvm::enumerate(own, first))
        if (tf_type::getPlainElementType(type) != tf_type::getPlainElementType(expected))
          return error("value #{0} of '{1}' must be like {2}, not {3}", index, arg.name(), expected,
                       type);
    }
    for (Type type : own) {
      Expected<proto::DataType> exact = isa<TensorType>(type)
                                            ? converter.exportType(type)
                                            : error("{0} is not a tensor type", type);
      if (!exact)
        return exact.takeError();
      proto::DataType dtype = withoutRef(*exact);
      if (list) {
        list->add_type(dtype);
        continue;
      }
      proto::DataType expected =
          arg.type_attr().empty() ? arg.type()
                                  : bound.dtypes.try_emplace(arg.type_attr(), dtype).first->second;
      if (dtype != expected)
        return error("'{0}' must be {1}, not {2}", arg.name(), proto::DataType_Name(expected),
                     type);
      if (!arg.type_attr().empty())
        setAttr(attrs, arg.type_attr()).set_type(dtype);
    }
  }
  return Error::success();
}

static Type findSubtype(TypeRange outputTypes, TypeRange inputTypes) {
  for (TypeRange types : {outputTypes, inputTypes}) {
    for (Type type : types) {
      if (auto list = dyn_cast<tf_type::VariantType>(getElementTypeOrSelf(type));
          list && list.getSubtypes().size() == 1)
        return list.getSubtypes()[0];
      if (Type subtype = tf_type::getHandleSubtype(type))
        return subtype;
    }
  }
  return {};
}

void writeOutputShapes(const Converter &converter, TypeRange types, AttrEntries &attrs) {
  if (!findAttr(attrs, kOutputShapes) && (!converter.writesShapes || types.empty()))
    return;
  proto::AttrValue::List &list = *setAttr(attrs, kOutputShapes).mutable_list();
  list.clear_shape();
  for (Type type : types)
    *list.add_shape() = Converter::exportShape(type);
}

Error ExportedNode::applySignature(Converter &converter, TypeRange inputTypes,
                                   TypeRange outputTypes) {
  AttrEntries &attrs = *def.mutable_attr();
  auto segments = [&](StringRef name) {
    return origin ? origin->getAttrOfType<DenseI32ArrayAttr>(name) : nullptr;
  };
  SmallVector<int32_t> inputSizes;
  DerivedAttrs bound;
  const proto::OpDef &op = signature->def;
  if (Error failure =
          findSizes(op.input_arg(), inputTypes.size(), attrs, segments("operandSegmentSizes"))
              .moveInto(inputSizes))
    return failure;
  if (Error failure = deriveAttrs(op.input_arg(), inputSizes, inputTypes, converter, bound, attrs))
    return failure;
  if (Error failure =
          findSizes(op.output_arg(), outputTypes.size(), attrs, segments("resultSegmentSizes"))
              .moveInto(outputSizes))
    return failure;
  if (Error failure =
          deriveAttrs(op.output_arg(), outputSizes, outputTypes, converter, bound, attrs))
    return failure;

  // TensorFlow's dialect also leaves out the shapes and dtypes that the types of the values show.
  bool showsShapes = def.op() == "Placeholder" || (origin && origin->hasAttr("shape_invariant")) ||
                     (converter.writesShapes && isa_and_nonnull<TF::IfOp, TF::CaseOp>(origin));
  writeOutputShapes(converter, outputTypes, attrs);
  for (const proto::OpDef::Attr &attr : op.attr()) {
    if (findAttr(attrs, attr.name()))
      continue;
    proto::AttrValue &value = setAttr(attrs, attr.name());
    Type subtype = findSubtype(outputTypes, inputTypes);
    bool isDerived = !attr.has_default_value() || showsShapes;
    if (isDerived && attr.type() == "shape" && outputTypes.size() == 1) {
      *value.mutable_shape() =
          Converter::exportShape(subtype && def.op() == "VarHandleOp" ? subtype : outputTypes[0]);
    } else if (isDerived && attr.type() == "list(shape)") {
      value.mutable_list();
      for (Type type : outputTypes)
        *value.mutable_list()->add_shape() = Converter::exportShape(type);
    } else if (attr.has_default_value()) {
      value = attr.default_value();
    } else if (attr.type() == "type" && subtype) {
      Expected<proto::DataType> dtype = converter.exportType(subtype);
      if (!dtype)
        return dtype.takeError();
      value.set_type(*dtype);
    } else {
      // TensorFlow's own tests export such nodes, and its graph passes take them.
      attrs.RemoveLast();
      if (origin)
        emitWarning(origin->getLoc(), "attribute '")
            << attr.name() << "' is missing, so TensorFlow cannot run the node";
    }
  }
  return Error::success();
}

} // namespace mlir::tfx::graph
