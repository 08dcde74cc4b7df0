#include "Import.h"
#include "mlir/IR/Verifier.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Dialect/TFSavedModel.h"

namespace mlir::tfx {
namespace graph {
namespace {

using Tensor = BodyImporter::Tensor;

/// The type that the argument had before the export, if the graph does not contradict it.
Type restoreArgumentType(const Origins::Function *origin, size_t index, Type type) {
  func::FuncOp before = origin ? origin->op : nullptr;
  if (!before || index >= before.getNumArguments() ||
      !tf_type::areCompatible(before.getArgumentTypes()[index], type))
    return type;
  return before.getArgumentTypes()[index];
}

const std::string *
findName(const google::protobuf::RepeatedPtrField<proto::FunctionDef::NameEntry> &entries,
         llvm::StringMap<const std::string *> &index, StringRef key) {
  if (index.empty())
    for (const auto &entry : entries)
      index[entry.key()] = &entry.value();
  return index.lookup(key);
}

/// Builds a function's arguments, results and attributes around its body.
class FunctionImporter {
public:
  FunctionImporter(ImportState &state, func::FuncOp function, bool isLibrary,
                   const Origins::Function *origin)
      : converter(state.converter), function(function), origin(origin), builder(function),
        body(state, function, isLibrary, origin) {}

  LogicalResult importGraph(const proto::GraphDef &graph, const ImportOptions &options) {
    return success(succeeded(body.addNodes(graph.node())) &&
                   succeeded(body.check(options.graphAsFunction ? readArgsAndRetvals(graph)
                                                                : readFeeds(options))) &&
                   succeeded(body.check(readFetches(options))) &&
                   succeeded(finish(options.pruneUnusedNodes)));
  }

  LogicalResult importFunction(const proto::FunctionDef &def) {
    return success(succeeded(body.check(readArguments(def))) &&
                   succeeded(body.addNodes(def.node_def())) &&
                   succeeded(body.check(readResults(def))) && succeeded(finish(/*prune=*/false)));
  }

private:
  Error addAttrs(const AttrEntries &entries, NamedAttrList &target,
                 ArrayRef<StringRef> skipped = {}) {
    for (const proto::AttrEntry &entry : entries)
      if (!llvm::is_contained(skipped, entry.key()))
        if (Error failure = converter.importAttr(entry, "tf.", target))
          return failure;
    return Error::success();
  }

  template <typename Message>
  void addExtra(const Message &extra, NamedAttrList &target) {
    if (extra.ByteSizeLong() != 0)
      target.set(kExtra, builder.getStringAttr(toText(extra)));
  }

  //===--------------------------------------------------------------------===//
  // The graph
  //===--------------------------------------------------------------------===//

  Error addFeed(Tensor tensor, Type type, StringRef name) {
    body.feed(tensor,
              body.addArgument(restoreArgumentType(origin, argumentAttrs.size(), type), name));
    inputNames.push_back(name);
    NamedAttrList &target = argumentAttrs.emplace_back();
    const proto::NodeDef &def = *body.getNode(tensor.node).def;
    if (def.op() != "Placeholder" && def.op() != "_Arg")
      return Error::success();
    if (!def.device().empty())
      target.set("tf.device", builder.getStringAttr(def.device()));
    return addAttrs(def.attr(), target, {"T", "dtype", "index", "shape", kInferredShapes});
  }

  Error readFeeds(const ImportOptions &options) {
    DenseSet<std::pair<int, int>> fed;
    for (const ImportOptions::Input &input : options.inputs) {
      Expected<Tensor> tensor = body.findTensor(input.name);
      if (!tensor)
        return error("input array: {0}", toString(tensor.takeError()));
      if (!fed.insert({tensor->node, tensor->index}).second)
        return error("input array '{0}' is given twice", input.name);
      auto type = cast<TensorType>(body.getType(*tensor));
      Type element = type.getElementType();
      if (input.dtype != proto::DT_INVALID)
        if (Error failure = converter.importType(input.dtype).moveInto(element))
          return failure;
      type = type.cloneWith(std::nullopt, element);
      if (input.shape)
        if (Error failure = converter.importTensorType(element, &*input.shape).moveInto(type))
          return failure;
      if (Error failure = addFeed(*tensor, type, input.name))
        return failure;
    }
    return Error::success();
  }

  Error readArgsAndRetvals(const proto::GraphDef &graph) {
    std::map<int64_t, int> args;
    std::map<int64_t, int> retvals;
    for (int position = 0; position < graph.node_size(); ++position) {
      const proto::NodeDef &def = graph.node(position);
      if (def.op() != "_Arg" && def.op() != "_Retval")
        continue;
      const proto::AttrValue *index = findAttr(def.attr(), "index");
      if (!index || !(def.op() == "_Arg" ? args : retvals).emplace(index->i(), position).second)
        return error("node '{0}' needs an index of its own", def.name());
    }
    for (auto [index, position] : args) {
      if (index != std::ssize(argumentAttrs))
        return error("there is no _Arg node with index {0}", argumentAttrs.size());
      if (Error failure =
              addFeed({position, 0}, body.getType({position, 0}), graph.node(position).name()))
        return failure;
    }
    for (auto [index, position] : retvals) {
      const proto::NodeDef &def = graph.node(position);
      if (index != std::ssize(outputs) || def.input().empty())
        return error("there is no _Retval node with an input and index {0}", outputs.size());
      if (Error failure = body.findTensor(def.input(0)).moveInto(outputs.emplace_back()))
        return error("node '{0}': {1}", def.name(), toString(std::move(failure)));
      for (StringRef control : llvm::drop_begin(def.input()))
        if (Error failure =
                body.findNode(control.ltrim('^')).moveInto(controlOutputs.emplace_back()))
          return error("node '{0}': {1}", def.name(), toString(std::move(failure)));
      outputNames.push_back(def.name());
      body.skip(position);
    }
    return Error::success();
  }

  Error readFetches(const ImportOptions &options) {
    for (const std::string &name : options.outputs) {
      if (Error failure = body.findTensor(name).moveInto(outputs.emplace_back()))
        return error("output array: {0}", toString(std::move(failure)));
      outputNames.push_back(name);
    }
    for (const std::string &name : options.controlOutputs)
      if (Error failure = body.findNode(name).moveInto(controlOutputs.emplace_back()))
        return error("control output array: {0}", toString(std::move(failure)));
    if (options.pruneUnusedNodes && outputs.empty() && controlOutputs.empty())
      return error("pruning needs an output or a control output to keep");
    if (inputNames.empty() && outputs.empty() && controlOutputs.empty())
      return Error::success();

    auto controlNames = llvm::map_range(
        controlOutputs, [&](int node) { return StringRef(body.getNode(node).def->name()); });
    auto list = [&](StringRef key, const auto &names) {
      return builder.getNamedAttr(key, builder.getStringAttr(llvm::join(names, ",")));
    };
    attrs.set(
        tf_saved_model::kEntryFunction,
        builder.getDictionaryAttr({list("control_outputs", controlNames),
                                   list("inputs", inputNames), list("outputs", outputNames)}));
    return Error::success();
  }

  //===--------------------------------------------------------------------===//
  // Library functions
  //===--------------------------------------------------------------------===//

  Expected<Type> describeArg(proto::OpDef::Arg arg, NamedAttrList &target) {
    if (!arg.type_attr().empty() || !lengthAttr(arg).empty())
      return error("the type of '{0}' depends on an attribute; instantiate the function first",
                   arg.name());
    Expected<Type> type = converter.importType(arg.type());
    target.set(kName, builder.getStringAttr(arg.name()));
    arg.clear_name();
    arg.clear_type();
    addExtra(arg, target);
    return type;
  }

  Error readArguments(const proto::FunctionDef &def) {
    const Args &args = def.signature().input_arg();
    argumentAttrs.resize(args.size());
    SmallVector<const proto::TensorShape *> shapes(args.size());
    for (const auto &entry : def.arg_attr()) {
      if (entry.key() >= shapes.size())
        return error("arg_attr describes argument {0}, which does not exist", entry.key());
      if (Error failure = addAttrs(entry.value().attr(), argumentAttrs[entry.key()]))
        return failure;
      if (const auto *known = findAttr(entry.value().attr(), "_output_shapes");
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
      if (Error failure = converter.importTensorType(type, shapes[index]).moveInto(type))
        return failure;
      body.addArgument(restoreArgumentType(origin, index, type), arg.name());
    }
    return Error::success();
  }

  Error readResults(const proto::FunctionDef &def) {
    llvm::StringMap<const std::string *> sources;
    for (const proto::OpDef::Arg &arg : def.signature().output_arg()) {
      Type dtype;
      if (Error failure = describeArg(arg, resultAttrs.emplace_back()).moveInto(dtype))
        return failure;
      const std::string *source = findName(def.ret(), sources, arg.name());
      if (!source)
        return error("result '{0}' has no value", arg.name());
      if (Error failure = body.findTensor(*source).moveInto(outputs.emplace_back()))
        return error("result '{0}': {1}", arg.name(), toString(std::move(failure)));
      if (tf_type::getPlainElementType(body.getType(outputs.back())) != dtype)
        return error("result '{0}' is {1}, not {2}", arg.name(), body.getType(outputs.back()),
                     dtype);
    }

    sources.clear();
    bool namesDiffer = false;
    for (const std::string &name : def.signature().control_output()) {
      const std::string *source = findName(def.control_ret(), sources, name);
      if (Error failure =
              body.findNode(source ? *source : name).moveInto(controlOutputs.emplace_back()))
        return error("control result '{0}': {1}", name, toString(std::move(failure)));
      namesDiffer |= source && *source != name;
    }
    if (namesDiffer)
      attrs.set(kControlNames, builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(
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

  LogicalResult finish(bool prune) {
    if (failed(body.build(outputs, controlOutputs, prune)))
      return failure();
    auto toDictionary = [&](const NamedAttrList &list) {
      return list.getDictionary(builder.getContext());
    };
    resultAttrs.resize(outputs.size());
    function->setDiscardableAttrs(toDictionary(attrs));
    function.setAllArgAttrs(llvm::map_to_vector(argumentAttrs, toDictionary));
    function.setAllResultAttrs(llvm::map_to_vector(resultAttrs, toDictionary));
    return success();
  }

  Converter &converter;
  func::FuncOp function;
  const Origins::Function *origin;
  Builder builder;
  BodyImporter body;
  NamedAttrList attrs;
  std::vector<NamedAttrList> argumentAttrs;
  std::vector<NamedAttrList> resultAttrs;
  SmallVector<Tensor> outputs;
  SmallVector<int> controlOutputs;
  SmallVector<StringRef> inputNames;
  SmallVector<StringRef> outputNames;
};

DictionaryAttr importVersions(const proto::VersionDef &versions, Builder &builder) {
  return builder.getDictionaryAttr(
      {builder.getNamedAttr("bad_consumers",
                            builder.getI32ArrayAttr(llvm::to_vector(versions.bad_consumers()))),
       builder.getNamedAttr("min_consumer", builder.getI32IntegerAttr(versions.min_consumer())),
       builder.getNamedAttr("producer", builder.getI32IntegerAttr(versions.producer()))});
}

} // namespace

OwningOpRef<ModuleOp> importModule(const proto::GraphDef &graph, Location loc,
                                   const ImportOptions &options, const Origins *origins) {
  MLIRContext *context = loc.getContext();
  context->loadDialect<func::FuncDialect, TF::TFDialect, tf_executor::TFExecutorDialect>();
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  auto builder = OpBuilder::atBlockEnd(module->getBody());
  auto addFunction = [&](StringRef name) {
    return func::FuncOp::create(builder, loc, name, builder.getFunctionType({}, {}));
  };

  ImportState state{Converter(context), {}};
  for (const proto::FunctionDef &def : graph.library().function()) {
    const std::string &name = def.signature().name();
    if (name.empty() || !state.library.try_emplace(name, Signature{def.signature(), {}}).second)
      return emitError(loc, "duplicate or empty function name '") << name << "'", nullptr;
  }
  if (state.library.contains("main") && !origins)
    return emitError(loc, "a library function has the name 'main', which stands for the graph"),
           nullptr;

  func::FuncOp main = addFunction(origins ? func::FuncOp(origins->entry.op).getSymName() : "main");
  if (failed(FunctionImporter(state, main, /*isLibrary=*/false, origins ? &origins->entry : nullptr)
                 .importGraph(graph, options)))
    return nullptr;

  llvm::StringMap<func::FuncOp> functions;
  for (const proto::FunctionDef &def : graph.library().function()) {
    func::FuncOp function = functions[def.signature().name()] = addFunction(def.signature().name());
    function.setPrivate();
    const Origins::Function *origin = nullptr;
    if (origins)
      if (auto found = origins->library.find(function.getSymName());
          found != origins->library.end())
        origin = &found->second;
    if (failed(FunctionImporter(state, function, /*isLibrary=*/true, origin).importFunction(def)))
      return nullptr;
  }

  proto::GraphDef extra;
  for (const auto &gradient : graph.library().gradient()) {
    if (func::FuncOp function = functions.lookup(gradient.function_name());
        function && functions.contains(gradient.gradient_func()))
      function->setAttr(kGradient, SymbolRefAttr::get(context, gradient.gradient_func()));
    else
      *extra.mutable_library()->add_gradient() = gradient;
  }
  for (const auto &gradient : graph.library().registered_gradients())
    *extra.mutable_library()->add_registered_gradients() = gradient;
  if (graph.debug_info().ByteSizeLong() != 0)
    *extra.mutable_debug_info() = graph.debug_info();
  extra.set_version(graph.version());
  if (extra.ByteSizeLong() != 0)
    (*module)->setAttr(kExtra, builder.getStringAttr(toText(extra)));
  if (graph.has_versions())
    (*module)->setAttr(kVersions, importVersions(graph.versions(), builder));
  return module;
}

} // namespace graph

OwningOpRef<ModuleOp> importGraphDef(const proto::GraphDef &graph, Location loc,
                                     const ImportOptions &options) {
  OwningOpRef<ModuleOp> module = graph::importModule(graph, loc, options, nullptr);
  return module && succeeded(verify(*module)) ? std::move(module) : nullptr;
}

} // namespace mlir::tfx
