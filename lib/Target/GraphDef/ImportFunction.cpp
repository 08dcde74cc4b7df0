// A FunctionDef becomes a private function.

#include "ImportFunction.h"

namespace mlir::tfx::graph {
namespace {

llvm::StringMap<const std::string *>
byKey(const google::protobuf::RepeatedPtrField<proto::FunctionDef::NameEntry> &entries) {
  llvm::StringMap<const std::string *> values;
  for (const auto &entry : entries)
    values[entry.key()] = &entry.value();
  return values;
}

class LibraryImporter : public FunctionImporter {
public:
  using FunctionImporter::FunctionImporter;

  LogicalResult run(const proto::FunctionDef &def) {
    return success(succeeded(body.check(readArguments(def))) &&
                   succeeded(body.addNodes(def.node_def())) &&
                   succeeded(body.check(readResults(def))) && succeeded(finish(/*prune=*/false)));
  }

private:
  void addExtra(const google::protobuf::Message &extra, NamedAttrList &target) {
    if (extra.ByteSizeLong() != 0)
      target.set(TFXDialect::kExtra, builder.getStringAttr(toText(extra)));
  }

  Expected<Type> describeArg(proto::OpDef::Arg arg, NamedAttrList &target) {
    if (!arg.type_attr().empty() || !lengthAttr(arg).empty())
      return error("the type of '{0}' depends on an attribute; instantiate the function first",
                   arg.name());
    Expected<Type> type = converter.importType(arg.type());
    target.set(TFXDialect::kName, builder.getStringAttr(arg.name()));
    arg.clear_name();
    arg.clear_type();
    addExtra(arg, target);
    return type;
  }

  Error readArguments(const proto::FunctionDef &def) {
    const Args &args = def.signature().input_arg();
    argumentAttrs.resize(args.size());
    SmallVector<const proto::TensorShape *> shapes(args.size());
    SmallVector<const AttrEntries *> entries(args.size());
    for (const auto &entry : def.arg_attr()) {
      if (entry.key() >= shapes.size())
        return error("arg_attr describes argument {0}, which does not exist", entry.key());
      if (Error failure = addAttrs(entry.value().attr(), argumentAttrs[entry.key()]))
        return failure;
      entries[entry.key()] = &entry.value().attr();
      if (const auto *known = findAttr(entry.value().attr(), kOutputShapes);
          known && known->list().shape_size() == 1)
        shapes[entry.key()] = &known->list().shape(0);
    }
    for (const auto &entry : def.resource_arg_unique_id()) {
      if (entry.key() >= shapes.size())
        return error("resource_arg_unique_id describes argument {0}, which does not exist",
                     entry.key());
      argumentAttrs[entry.key()].set(kUniqueId, builder.getI64IntegerAttr(entry.value()));
    }
    llvm::StringSet<> names;
    for (auto [index, arg] : llvm::enumerate(args)) {
      Type type;
      if (!names.insert(arg.name()).second)
        return error("duplicate argument name '{0}'", arg.name());
      if (Error failure = describeArg(arg, argumentAttrs[index]).moveInto(type))
        return failure;
      if (entries[index])
        if (Error failure = converter.importHandleData(type, *entries[index]).moveInto(type))
          return failure;
      if (Error failure = converter.importTensorType(type, shapes[index]).moveInto(type))
        return failure;
      body.addArgument(restoreArgumentType(index, type), arg.name());
    }
    return Error::success();
  }

  Error readResults(const proto::FunctionDef &def) {
    llvm::StringMap<const std::string *> sources = byKey(def.ret());
    for (const proto::OpDef::Arg &arg : def.signature().output_arg()) {
      Type dtype;
      if (Error failure = describeArg(arg, resultAttrs.emplace_back()).moveInto(dtype))
        return failure;
      const std::string *source = sources.lookup(arg.name());
      if (!source)
        return error("result '{0}' has no value", arg.name());
      if (Error failure = body.findTensor(*source).moveInto(outputs.emplace_back()))
        return error("result '{0}': {1}", arg.name(), toString(std::move(failure)));
      if (tf_type::getPlainElementType(body.getType(outputs.back())) != dtype)
        return error("result '{0}' is {1}, not {2}", arg.name(), body.getType(outputs.back()),
                     dtype);
    }

    sources = byKey(def.control_ret());
    bool namesDiffer = false;
    for (const std::string &name : def.signature().control_output()) {
      const std::string *source = sources.lookup(name);
      if (Error failure =
              body.findNode(source ? *source : name).moveInto(controlOutputs.emplace_back()))
        return error("control result '{0}': {1}", name, toString(std::move(failure)));
      namesDiffer |= source && *source != name;
    }
    if (namesDiffer)
      attrs.set(TFXDialect::kControlNames, builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(
                                               def.signature().control_output())));

    proto::OpDef extra = def.signature();
    if (extra.is_stateful())
      attrs.set(kStateful, builder.getUnitAttr());
    extra.clear_name();
    extra.clear_input_arg();
    extra.clear_output_arg();
    extra.clear_control_output();
    extra.clear_is_stateful();
    addExtra(extra, attrs);
    return addAttrs(def.attr(), attrs);
  }
};

} // namespace

LogicalResult importFunction(ImportState &state, func::FuncOp function,
                             const Origins::Function *origin, const proto::FunctionDef &def) {
  return LibraryImporter(state, function, /*isLibrary=*/true, origin).run(def);
}

} // namespace mlir::tfx::graph
