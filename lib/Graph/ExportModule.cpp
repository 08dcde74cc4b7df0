#include "Export.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/TFSavedModel.h"

namespace mlir::tfx {
namespace graph {
namespace {

using Node = ExportedNode;
using tf_saved_model::getEntryNames;

LogicalResult check(Error failure, Operation *op) {
  return failure ? emitError(op->getLoc(), "cannot be exported: ") << toString(std::move(failure))
                 : success();
}

Error mergeExtra(Attribute extra, google::protobuf::Message &message) {
  auto text = dyn_cast_or_null<StringAttr>(extra);
  return text ? mergeText(text, message) : Error::success();
}

/// What the model calls an argument or a result.
std::string findModelName(DictionaryAttr attrs, const Twine &fallback) {
  if (!attrs)
    return fallback.str();
  if (auto path = attrs.getAs<ArrayAttr>(tf_saved_model::kIndexPath); path && !path.empty())
    if (auto key = dyn_cast<StringAttr>(path.getValue().back()))
      return key.str();
  for (StringRef name : {StringRef("tf._user_specified_name"), StringRef(kName)})
    if (auto text = attrs.getAs<StringAttr>(name); text && !text.empty())
      return text.str();
  return fallback.str();
}

/// Splits `node:1`.
std::pair<StringRef, unsigned> splitTensorName(StringRef name) {
  constexpr unsigned kMaxIndex = 1 << 16;
  auto [node, suffix] = name.rsplit(':');
  unsigned index = 0;
  return suffix.getAsInteger(10, index) || index > kMaxIndex ? std::pair(name, 0U)
                                                             : std::pair(node, index);
}

/// The `tf.*` attributes that are not a field of their own in the GraphDef.
Error exportPrefixed(Converter &converter, DictionaryAttr attrs, AttrEntries &entries,
                     StringRef skipped = "") {
  NamedAttrList list(attrs);
  for (StringRef name : {StringRef(kStateful), StringRef(kGradient), StringRef(kUniqueId),
                         StringRef(tf_saved_model::kEntryFunction), skipped})
    list.erase(name);
  return converter.exportAttrs(list.getAttrs(), "tf.", entries);
}

class ModuleExporter {
public:
  ModuleExporter(ModuleOp module, func::FuncOp entry, Origins *origins)
      : module(module), entry(entry), origins(origins), converter(module.getContext()) {}

  LogicalResult run(proto::GraphDef &graph) {
    SmallVector<func::FuncOp> functions;
    if (failed(findLibrary(functions)))
      return failure();
    for (func::FuncOp function : functions)
      if (failed(check(exportSignature(function, library[function.getSymName()].def), function)))
        return failure();
    if (failed(exportEntry(graph)))
      return failure();
    for (func::FuncOp function : functions) {
      if (failed(exportFunction(function, *graph.mutable_library()->add_function())))
        return failure();
      if (auto gradient = function->getAttrOfType<FlatSymbolRefAttr>(kGradient)) {
        auto &pair = *graph.mutable_library()->add_gradient();
        pair.set_function_name(function.getSymName().str());
        pair.set_gradient_func(gradient.getValue().str());
      }
    }
    if (auto versions = module->getAttrOfType<DictionaryAttr>(kVersions))
      exportVersions(versions, *graph.mutable_versions());
    return check(mergeExtra(module->getAttr(kExtra), graph), module);
  }

private:
  static void exportVersions(DictionaryAttr attrs, proto::VersionDef &versions) {
    auto number = [](Attribute value) {
      auto integer = dyn_cast_or_null<IntegerAttr>(value);
      return integer ? static_cast<int32_t>(integer.getValue().sextOrTrunc(32).getSExtValue()) : 0;
    };
    versions.set_producer(number(attrs.get("producer")));
    versions.set_min_consumer(number(attrs.get("min_consumer")));
    if (auto bad = attrs.getAs<ArrayAttr>("bad_consumers"))
      for (Attribute consumer : bad)
        versions.add_bad_consumers(number(consumer));
  }

  /// A SavedModel's other entry points, and what only they reach, are no part of this graph.
  LogicalResult findLibrary(SmallVectorImpl<func::FuncOp> &functions) {
    DenseSet<Operation *> reached(llvm::from_range, getReachableFunctions({entry}));
    if (reached.contains(entry))
      return entry.emitError("cannot be exported as the graph, because it is also called");
    for (auto function : module.getOps<func::FuncOp>()) {
      bool isUsed = function == entry || reached.contains(function);
      if (!isUsed && (tf_saved_model::hasSemantics(module) || function.isExternal()))
        continue;
      if (!function.getBody().hasOneBlock())
        return emitError(function.getLoc(), "cannot be exported: ")
               << SymbolRefAttr::get(function)
               << (function.isExternal() ? " has no body" : " has several blocks");
      if (!llvm::all_of(function.getArgumentTypes(), llvm::IsaPred<TensorType>))
        return emitError(function.getLoc(), "cannot be exported: an argument is not a tensor");
      if (function != entry)
        functions.push_back(function);
    }
    return success();
  }

  void moveNodes(BodyExporter &body, NodeDefs &defs, Origins::Function *origin) {
    for (Node &node : body.getNodes()) {
      if (origin && node.origin)
        origin->nodes[node.def.name()] = node.origin;
      if (node.signature)
        defs.Add(std::move(node.def));
    }
  }

  //===--------------------------------------------------------------------===//
  // Library functions
  //===--------------------------------------------------------------------===//

  Error exportSignature(func::FuncOp function, proto::OpDef &signature) {
    signature.set_name(function.getSymName().str());
    signature.set_is_stateful(function->hasAttr(kStateful));
    auto add = [&](Args &args, llvm::StringSet<> &names, Type type, DictionaryAttr attrs,
                   std::string fallback) -> Error {
      proto::OpDef::Arg &arg = *args.Add();
      auto name = attrs ? attrs.getAs<StringAttr>(kName) : nullptr;
      arg.set_name(name ? name.str() : std::move(fallback));
      while (!names.insert(arg.name()).second)
        arg.mutable_name()->push_back('_');
      Expected<proto::DataType> dtype = converter.exportType(type);
      if (!dtype)
        return dtype.takeError();
      arg.set_type(withoutRef(*dtype));
      return mergeExtra(attrs ? attrs.get(kExtra) : nullptr, arg);
    };
    llvm::StringSet<> inputs;
    llvm::StringSet<> outputs;
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
      if (Error failure = add(*signature.mutable_input_arg(), inputs, type,
                              function.getArgAttrDict(index), "arg" + std::to_string(index)))
        return failure;
    for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
      if (Error failure = add(*signature.mutable_output_arg(), outputs, type,
                              function.getResultAttrDict(index), "output" + std::to_string(index)))
        return failure;
    return mergeExtra(function->getAttr(kExtra), signature);
  }

  Error exportFunctionAttrs(func::FuncOp function, proto::FunctionDef &def) {
    for (unsigned index = 0; index < function.getNumArguments(); ++index) {
      proto::FunctionDef::ArgAttrsEntry attrs;
      attrs.set_key(index);
      if (Error failure = exportPrefixed(converter, function.getArgAttrDict(index),
                                         *attrs.mutable_value()->mutable_attr()))
        return failure;
      if (!attrs.value().attr().empty())
        def.mutable_arg_attr()->Add(std::move(attrs));
      if (auto id = function.getArgAttrOfType<IntegerAttr>(index, kUniqueId)) {
        auto &pair = *def.add_resource_arg_unique_id();
        pair.set_key(index);
        pair.set_value(id.getValue().getLimitedValue());
      }
    }
    return exportPrefixed(converter, function->getDiscardableAttrDictionary(), *def.mutable_attr());
  }

  LogicalResult exportFunction(func::FuncOp function, proto::FunctionDef &def) {
    proto::OpDef &signature = *def.mutable_signature() = library[function.getSymName()].def;
    BodyExporter body(converter, library, /*isLibrary=*/true);
    for (auto [argument, arg] : llvm::zip(function.getArguments(), signature.input_arg()))
      body.bind(argument, body.addBareNode(arg.name(), Node::Interface));
    if (failed(body.exportBlock(function.front())) ||
        failed(check(exportFunctionAttrs(function, def), function)))
      return failure();
    body.finish();

    for (auto [argument, arg] : llvm::zip(function.getArguments(), *signature.mutable_input_arg()))
      arg.set_name(body.spell(body.getOutput(argument)));
    for (auto [result, arg] :
         llvm::zip(function.front().back().getOperands(), signature.output_arg())) {
      auto &pair = *def.add_ret();
      pair.set_key(arg.name());
      pair.set_value(body.spell(body.getOutput(result)));
    }
    auto names = function->getAttrOfType<ArrayAttr>(kControlNames);
    SetVector<Node *> effects(llvm::from_range, body.getPendingEffects());
    for (auto [index, node] : llvm::enumerate(effects)) {
      auto name =
          names && names.size() == effects.size() ? dyn_cast<StringAttr>(names[index]) : nullptr;
      auto &pair = *def.add_control_ret();
      pair.set_key(name ? name.str() : node->def.name());
      pair.set_value(node->def.name());
      signature.add_control_output(pair.key());
      // In functional form the ops say so, not the function.
      if (node->origin && node->origin->getParentOp() == function)
        signature.set_is_stateful(true);
    }
    Origins::Function *origin = origins ? &origins->library[function.getSymName()] : nullptr;
    if (origin)
      origin->op = function;
    moveNodes(body, *def.mutable_node_def(), origin);
    return success();
  }

  //===--------------------------------------------------------------------===//
  // The graph
  //===--------------------------------------------------------------------===//

  LogicalResult addInput(BodyExporter &body, BlockArgument argument, ArrayRef<StringRef> names) {
    unsigned index = argument.getArgNumber();
    DictionaryAttr attrs = entry.getArgAttrDict(index);
    std::string name = findModelName(attrs, "input_" + Twine(index));
    if (index < names.size())
      name = splitTensorName(names[index]).second == 0 ? splitTensorName(names[index]).first
                                                       : names[index];
    Node *node = body.addNode(origins ? "_Arg" : "Placeholder", name, Node::Interface, {},
                              argument.getType(), entry.getLoc());
    if (!node)
      return failure();
    body.bind(argument, *node);
    if (auto device = attrs ? attrs.getAs<StringAttr>("tf.device") : nullptr)
      node->def.set_device(device.str());
    AttrEntries &entries = *node->def.mutable_attr();
    if (origins) {
      setAttr(entries, "index").set_i(index);
      *setAttr(entries, "_output_shapes").mutable_list()->add_shape() =
          Converter::exportShape(argument.getType());
    }
    return check(exportPrefixed(converter, attrs, entries, "tf.device"), entry);
  }

  LogicalResult addRetvals(BodyExporter &body, ValueRange results) {
    for (auto [index, result] : llvm::enumerate(results)) {
      Node *node = body.addNode("_Retval", "retval", Node::Generated, result, {}, entry.getLoc());
      if (!node)
        return failure();
      setAttr(*node->def.mutable_attr(), "index").set_i(static_cast<int64_t>(index));
    }
    return success(body.getPendingEffects().empty() ||
                   body.addJoin(kControlSink, Node::Interface, {}, entry.getLoc()));
  }

  /// A node that has an output's name already is that output. Otherwise a new node gets the name,
  /// and waits for the function's effects, so that to fetch it is to call the function.
  LogicalResult addOutputs(BodyExporter &body, ValueRange results) {
    SmallVector<StringRef> names = getEntryNames(entry, "outputs");
    bool isNamed = names.size() == results.size();
    llvm::MapVector<std::string, SmallVector<Value>, llvm::StringMap<unsigned>> groups;
    for (auto [index, result] : llvm::enumerate(results)) {
      std::string name = findModelName(entry.getResultAttrDict(index), "output_" + Twine(index));
      auto [node, slot] = splitTensorName(isNamed ? names[index] : name);
      std::string key = node.str();
      // Two results may claim one tensor name.
      while (slot < groups[key].size() && groups[key][slot] && groups[key][slot] != result)
        key += "_" + std::to_string(index);
      groups[key].resize(std::max<size_t>(groups[key].size(), slot + 1));
      groups[key][slot] = result;
    }

    bool isFunctional = llvm::any_of(body.getPendingEffects(), [&](Node *node) {
      return node->origin && node->origin->getParentOp() == entry;
    });
    for (auto &[name, values] : groups) {
      Node *producer = body.getOutput(values.back()).node;
      bool isThere =
          isNamed && !isFunctional && producer->def.name() == name &&
          producer->claim != Node::Generated &&
          llvm::all_of(llvm::enumerate(values), [&](auto slot) {
            return !slot.value() || body.getOutput(slot.value()) ==
                                        Node::Output{producer, static_cast<unsigned>(slot.index())};
          });
      std::ranges::replace(values, Value(), Value(values.back()));
      if (isThere)
        producer->claim = Node::Interface;
      else if (!body.addJoin(name, Node::Interface, values, entry.getLoc()))
        return failure();
    }

    SmallVector<StringRef> targets = getEntryNames(entry, "control_outputs");
    llvm::StringSet<> existing;
    for (Node &node : body.getNodes())
      if (node.claim != Node::Generated)
        existing.insert(node.def.name());
    if (targets.empty() && results.empty() && !body.getPendingEffects().empty())
      return success(body.addJoin("effects", Node::Generated, {}, entry.getLoc()));
    return success(llvm::all_of(targets, [&](StringRef name) {
      return !existing.insert(name).second ||
             body.addJoin(name, Node::Interface, {}, entry.getLoc());
    }));
  }

  /// TensorFlow refuses a graph that is colocated with a node that it does not have. That happens
  /// when the names were lost, or when the node became an argument.
  void dropDanglingColocations(BodyExporter &body) {
    llvm::StringSet<> names;
    for (Node &node : body.getNodes())
      names.insert("loc:@" + node.def.name());
    for (Node &node : body.getNodes()) {
      AttrEntries &attrs = *node.def.mutable_attr();
      auto group = llvm::find_if(attrs, [](const auto &attr) { return attr.key() == "_class"; });
      if (group == attrs.end() || (node.claim != Node::Generated && entry.getNumArguments() == 0))
        continue;
      auto &members = *group->mutable_value()->mutable_list()->mutable_s();
      members.erase(
          llvm::remove_if(members, [&](StringRef member) { return !names.contains(member); }),
          members.end());
      if (members.empty())
        attrs.erase(group);
    }
  }

  LogicalResult exportEntry(proto::GraphDef &graph) {
    BodyExporter body(converter, library, /*isLibrary=*/false);
    SmallVector<StringRef> names = getEntryNames(entry, "inputs");
    for (BlockArgument argument : entry.getArguments())
      if (failed(addInput(body, argument, names)))
        return failure();
    ValueRange results = entry.front().back().getOperands();
    if (failed(body.exportBlock(entry.front())) ||
        failed(origins ? addRetvals(body, results) : addOutputs(body, results)))
      return failure();
    body.finish();
    dropDanglingColocations(body);
    if (origins)
      origins->entry.op = entry;
    moveNodes(body, *graph.mutable_node(), origins ? &origins->entry : nullptr);
    return success();
  }

  ModuleOp module;
  func::FuncOp entry;
  Origins *origins;
  Converter converter;
  llvm::StringMap<Signature> library;
};

func::FuncOp findEntry(ModuleOp module, StringRef name) {
  SymbolTable symbols(module);
  if (auto function = symbols.lookup<func::FuncOp>(name.empty() ? "main" : name))
    return function;
  SmallVector<func::FuncOp> initializers = tf_saved_model::getInitializers(module, symbols);
  SmallVector<func::FuncOp> candidates;
  SmallVector<std::string> names;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.isPublic() || llvm::is_contained(initializers, function))
      continue;
    ArrayRef<Attribute> exported = tf_saved_model::getExportedNames(function);
    if (llvm::is_contained(exported, StringAttr::get(module.getContext(), name)))
      return function;
    candidates.push_back(function);
    names.push_back(
        (exported.empty() ? function.getSymNameAttr() : cast<StringAttr>(exported[0])).str());
  }
  if (name.empty() && candidates.size() == 1)
    return candidates[0];
  if (module.getBody()->empty())
    return emitError(module.getLoc(), "the module is empty"), nullptr;
  emitError(module.getLoc(), "the module has no function '")
      << (name.empty() ? "main" : name) << "'; choose the graph with --entry, from: "
      << (names.empty() ? "(no public function)" : llvm::join(names, ", "));
  return nullptr;
}

} // namespace

LogicalResult exportModule(ModuleOp module, func::FuncOp entry, proto::GraphDef &graph,
                           Origins *origins) {
  return ModuleExporter(module, entry, origins).run(graph);
}

} // namespace graph

LogicalResult exportGraphDef(ModuleOp module, proto::GraphDef &graph, StringRef entry) {
  OwningOpRef<ModuleOp> lowered = module.clone();
  func::FuncOp function = graph::findEntry(*lowered, entry);
  if (!function || failed(graph::lowerSavedModelState(*lowered, function)) ||
      failed(graph::lowerToGraphOps(*lowered)))
    return failure();
  graph::renameOpLikeFunctions(*lowered);
  return graph::exportModule(*lowered, function, graph, nullptr);
}

} // namespace mlir::tfx
