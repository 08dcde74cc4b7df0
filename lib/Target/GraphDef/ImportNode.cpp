#include "Import.h"

namespace mlir::tfx::graph {

/// No real op has a longer list, and a number takes only a few bytes to ask for one.
constexpr int64_t kMaxListLength = 1 << 20;

const proto::AttrValue *ImportedNode::findAttr(StringRef name) const {
  if (const proto::AttrValue *value = graph::findAttr(def->attr(), name))
    return value;
  const proto::OpDef::Attr *declared = signature->findAttr(name);
  return declared && declared->has_default_value() ? &declared->default_value() : nullptr;
}

StringRef ImportedNode::getPlainOp() const {
  static constexpr std::array<StringRef, 8> kSpelledOtherwise = {
      "RefEnter",  "RefExit",       "RefMerge",    "RefNextIteration",
      "RefSwitch", "StatelessCase", "StatelessIf", "StatelessWhile"};
  if (callsLibrary)
    return "LegacyCall";
  StringRef op = def->op();
  if (llvm::is_contained(kSpelledOtherwise, op) && !op.consume_front("Ref"))
    op.consume_front("Stateless");
  return op;
}

static Error expandArgs(const ImportedNode &node, const Args &args, const Converter &converter,
                        SmallVectorImpl<int32_t> &sizes, SmallVectorImpl<Type> &types) {
  sizes.clear();
  types.clear();
  for (const proto::OpDef::Arg &arg : args) {
    // An empty list needs no dtype.
    if (const auto *number = arg.number_attr().empty() ? nullptr : node.findAttr(arg.number_attr());
        number && number->i() == 0) {
      sizes.push_back(0);
      continue;
    }
    for (StringRef name : {StringRef(arg.type_attr()), lengthAttr(arg)})
      if (!name.empty() && !node.findAttr(name))
        return error("attribute '{0}' is missing", name);
    SmallVector<int, 1> dtypes;
    if (!arg.type_list_attr().empty()) {
      llvm::append_range(dtypes, node.findAttr(arg.type_list_attr())->list().type());
    } else {
      int64_t length = arg.number_attr().empty() ? 1 : node.findAttr(arg.number_attr())->i();
      if (length < 0 || length > kMaxListLength)
        return error("attribute '{0}' is {1}, but must be from 0 to {2}", arg.number_attr(), length,
                     kMaxListLength);
      dtypes.assign(length,
                    arg.type_attr().empty() ? arg.type() : node.findAttr(arg.type_attr())->type());
    }
    sizes.push_back(static_cast<int32_t>(dtypes.size()));
    for (int dtype : dtypes) {
      int offset = arg.is_ref() && dtype < kRefOffset ? kRefOffset : 0;
      if (Error failure = converter.importType(static_cast<proto::DataType>(dtype + offset))
                              .moveInto(types.emplace_back()))
        return failure;
    }
  }
  return Error::success();
}

/// What the attributes say about the shape of an output.
static const proto::TensorShape *findShape(const ImportedNode &node, int output) {
  static const proto::TensorShape scalar;
  StringRef op = node.getPlainOp();
  if (op == "VarHandleOp" || op == "LoopCond" || (op == "Merge" && output == 1))
    return &scalar;
  if (const auto *value = node.findAttr("value"); value && op == "Const")
    return &value->tensor().tensor_shape();
  if (const auto *shape = node.findAttr("shape");
      shape && llvm::is_contained({"InfeedDequeue", "Placeholder", "PlaceholderV2",
                                   "PlaceholderWithDefault", "VariableV2"},
                                  op))
    if (!node.isLegacy || op != "Placeholder" || !shape->shape().dim().empty())
      return &shape->shape();
  // A dataset's `output_shapes` describe its elements, not its output.
  StringRef own = op == "InfeedDequeueTuple" ? "shapes" : "";
  if (llvm::is_contained({"Case", "If", "IteratorGetNext", "IteratorGetNextSync",
                          "MultiDeviceIteratorGetNextFromShard", "While"},
                         op))
    own = "output_shapes";
  bool usesOutputShapes = node.usesOutputShapes || isArgOp(op);
  for (StringRef name :
       {StringRef(kInferredShapes), own, StringRef(usesOutputShapes ? kOutputShapes : "")})
    if (const auto *shapes = node.findAttr(name);
        shapes && shapes->list().shape_size() == std::ssize(node.outputTypes))
      return &shapes->list().shape(output);
  return nullptr;
}

/// A variable's handle and a tensor list carry the type of their content.
static Expected<Type> addSubtype(const ImportedNode &node, const Converter &converter,
                                 Type element) {
  if (isArgOp(node.getPlainOp()) || node.getPlainOp() == "Placeholder")
    return converter.importHandleData(element, node.def->attr());
  bool isVariable = node.getPlainOp() == "VarHandleOp";
  if (!isVariable && !isa<tf_type::VariantType>(element))
    return element;
  const proto::AttrValue *dtype = node.findAttr(isVariable ? "dtype" : "element_dtype");
  const proto::AttrValue *shape = isVariable ? node.findAttr("shape") : nullptr;
  if (!dtype)
    return element;
  Expected<TensorType> subtype =
      converter.importTensorType(dtype->type(), shape ? &shape->shape() : nullptr);
  if (!subtype)
    return subtype.takeError();
  if (isVariable)
    return tf_type::ResourceType::get(element.getContext(), *subtype);
  return tf_type::VariantType::get(element.getContext(), *subtype);
}

Error ImportedNode::applySignature(Converter &converter) {
  if (Error failure =
          expandArgs(*this, signature->def.input_arg(), converter, inputSizes, inputDtypes))
    return failure;
  if (Error failure =
          expandArgs(*this, signature->def.output_arg(), converter, outputSizes, outputTypes))
    return failure;
  for (auto [index, type] : llvm::enumerate(outputTypes)) {
    if (origin && index < origin->getNumResults()) {
      Type known = origin->getResult(index).getType();
      if (isa<TensorType>(known) && tf_type::isRef(known) == tf_type::isRef(type) &&
          tf_type::getPlainElementType(known) == tf_type::getPlainElementType(type)) {
        type = known;
        continue;
      }
    }
    if (Error failure = addSubtype(*this, converter, type).moveInto(type))
      return failure;
    if (Error failure = converter.importTensorType(type, findShape(*this, static_cast<int>(index)))
                            .moveInto(type))
      return failure;
  }
  return Error::success();
}

/// Whether the number and types of the values are enough to get `attr` back.
static bool followsFrom(StringRef attr, const Args &args, ArrayRef<int32_t> sizes,
                        bool hasSegments) {
  llvm::SmallDenseSet<StringRef> lengths;
  bool isUsed = false;
  for (auto [arg, size] : llvm::zip(args, sizes)) {
    if (!lengthAttr(arg).empty())
      lengths.insert(lengthAttr(arg));
    isUsed |= lengthAttr(arg) == attr || (arg.type_attr() == attr && size > 0);
  }
  return isUsed && (hasSegments || lengths.size() <= 1 || !lengths.contains(attr));
}

Expected<NamedAttrList> ImportedNode::importAttrs(Converter &converter, Builder &builder) const {
  StringRef op = getPlainOp();
  bool isFunctional = llvm::is_contained({"Case", "If", "While"}, op);
  const Signature &spelling = isFunctional ? llvm::cantFail(findSignature(op)) : *signature;
  auto isImplied = [&](StringRef name) {
    if (name == kInferredShapes || (name == kOutputShapes && !usesOutputShapes) ||
        (op == "VarHandleOp" && (name == "dtype" || name == "shape")))
      return true;
    return llvm::is_contained(spelling.implied, name) &&
           (followsFrom(name, signature->def.input_arg(), inputSizes,
                        spelling.hasOperandSegments) ||
            followsFrom(name, signature->def.output_arg(), outputSizes,
                        spelling.hasResultSegments));
  };

  AttrEntries defaults;
  for (const proto::OpDef::Attr &attr : signature->def.attr())
    if (attr.has_default_value() && !graph::findAttr(def->attr(), attr.name()))
      setAttr(defaults, attr.name()) = attr.default_value();
  NamedAttrList attrs;
  for (const proto::AttrEntry &entry :
       llvm::concat<const proto::AttrEntry>(std::as_const(defaults), def->attr()))
    if (!isImplied(entry.key()))
      if (Error failure = converter.importAttr(
              entry, callsLibrary && !StringRef(entry.key()).starts_with("_") ? "f." : "", attrs))
        return failure;

  attrs.set("device", builder.getStringAttr(def->device()));
  if (spelling.hasOperandSegments)
    attrs.set("operandSegmentSizes", builder.getDenseI32ArrayAttr(inputSizes));
  if (spelling.hasResultSegments)
    attrs.set("resultSegmentSizes", builder.getDenseI32ArrayAttr(outputSizes));
  if (callsLibrary)
    attrs.set("f", SymbolRefAttr::get(builder.getContext(), def->op()));
  if (isFunctional) {
    attrs.set("is_stateless", builder.getBoolAttr(op != def->op()));
    if (findAttr("output_shapes")->list().shape().empty())
      attrs.erase("output_shapes");
    else if (op == "While")
      attrs.set("shape_invariant", builder.getUnitAttr());
  }
  if (def->has_experimental_debug_info() || def->has_experimental_type()) {
    proto::NodeDef extra;
    if (def->has_experimental_debug_info())
      *extra.mutable_experimental_debug_info() = def->experimental_debug_info();
    if (def->has_experimental_type())
      *extra.mutable_experimental_type() = def->experimental_type();
    attrs.set(kNodeExtra, builder.getStringAttr(toText(extra)));
  }
  return attrs;
}

} // namespace mlir::tfx::graph
