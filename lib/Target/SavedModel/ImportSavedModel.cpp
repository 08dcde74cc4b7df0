// Builds the module that a plan describes.

#include "Plan.h"
#include "Target/GraphDef/ImportFunction.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"
#include "tfx/Conversion/Lowering.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Support/EntryNames.h"
#include "tfx/Support/Nodes.h"
#include "llvm/Support/FileSystem.h"

namespace mlir::tfx {
namespace saved_model {
namespace {

using namespace tf_saved_model;

/// The ops that arguments are bound to.
struct Bindings {
  /// By `getStateKey`.
  llvm::StringMap<GlobalTensorOp> variables;
  /// By file name.
  llvm::StringMap<AssetOp> assets;
};

bool isAsset(const Node *node) { return node->feed && node->feed->isAsset; }

class EntryImporter : public graph::FunctionImporter {
public:
  EntryImporter(graph::ImportState &state, func::FuncOp function, const Plan &plan,
                const Bindings &bindings)
      : FunctionImporter(state, function, /*isLibrary=*/false, /*origin=*/nullptr), plan(plan),
        bindings(bindings) {}

  LogicalResult run(PlannedFunction &planned) {
    Subgraph &subgraph = planned.subgraph;
    DenseMap<Node *, Value> arguments;
    for (Node *input : subgraph.inputs)
      if (failed(body.check(addInput(*input->feed).moveInto(arguments[input]))))
        return failure();
    for (Node *node : subgraph.nodes) {
      if (node->variable || isAsset(node))
        arguments[node] = addBoundInput(node);
      if (node->feed)
        setAttr(*node->reset("Placeholder").mutable_attr(), "dtype")
            .set_type(llvm::cantFail(converter.exportType(arguments[node].getType())));
    }
    if (failed(body.addNodes(subgraph.finish())))
      return failure();
    for (auto [position, node] : llvm::enumerate(subgraph.nodes))
      if (Value argument = arguments.lookup(node))
        body.feed({static_cast<int>(position), 0}, argument);
    if (failed(body.check(addOutputs(planned))))
      return failure();
    describe(planned);
    if (failed(finish(/*prune=*/true)))
      return failure();
    function.walk([&](Operation *op) {
      if (auto key = op->getAttrOfType<StringAttr>(kInputKey))
        op->setLoc(NameLoc::get(builder.getStringAttr(makeNodeName(key))));
    });
    return success();
  }

private:
  Expected<Value> addInput(const Port &port) {
    TensorType type;
    ElementsAttr value;
    Error failure = plan.findInputType(port).moveInto(type);
    if (!failure && port.defaultValue)
      failure = converter.importTensor(*port.defaultValue).moveInto(value);
    if (failure)
      return error("input '{0}': {1}", port.key, toString(std::move(failure)));

    NamedAttrList &described = argumentAttrs.emplace_back();
    described.set(kIndexPath, builder.getStrArrayAttr({port.key}));
    if (value)
      described.set(TFXDialect::kDefaultInput, value);
    if (!port.otherKeys.empty())
      described.set(TFXDialect::kOtherKeys,
                    builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(port.otherKeys)));
    return body.addArgument(type, "");
  }

  Value addBoundInput(Node *node) {
    Operation *target = node->variable
                            ? bindings.variables.at(getStateKey(*node->variable))
                            : static_cast<Operation *>(bindings.assets.at(node->feed->key));
    Value &argument = boundInputs[target];
    if (argument)
      return argument;
    argumentAttrs.emplace_back().set(kBoundInput, SymbolRefAttr::get(target));
    auto tensor = dyn_cast<GlobalTensorOp>(target);
    Type path = RankedTensorType::get({}, builder.getType<tf_type::StringType>());
    return argument = body.addArgument(tensor ? tensor.getHandleType() : path, "");
  }

  Error addOutputs(const PlannedFunction &planned) {
    for (auto [port, output] : llvm::zip(planned.entry.outputs, planned.subgraph.sink.inputs)) {
      if (Error failure =
              body.findTensor(output.node->def->name() + ":" + std::to_string(output.index))
                  .moveInto(outputs.emplace_back()))
        return error("output '{0}': {1}", port.key, toString(std::move(failure)));
      resultAttrs.emplace_back().set(kIndexPath, builder.getStrArrayAttr({port.key}));
    }
    for (Node *target : planned.subgraph.sink.controls)
      if (Error failure =
              body.findNode(target->def->name()).moveInto(controlOutputs.emplace_back()))
        return failure;
    return Error::success();
  }

  void describe(const PlannedFunction &planned) {
    const EntryPoint &entry = planned.entry;
    if (!planned.initializerType.empty()) {
      attrs.set(kInitializerType, builder.getStringAttr(planned.initializerType));
      attrs.set(kExportedNames,
                builder.getStrArrayAttr({"__tf_saved_model_session_initializer_" + entry.name}));
      return;
    }
    EntryNames names;
    for (Node *input : planned.subgraph.inputs)
      names.inputs.push_back(input->feed->tensor);
    for (const Port &port : entry.outputs)
      names.outputs.push_back(port.tensor);
    llvm::append_range(names.controlOutputs, entry.targets);
    attrs.set(kExportedNames, builder.getStrArrayAttr({entry.name}));
    attrs.set(kEntryFunction, names.toAttribute(builder.getContext()));
  }

  const Plan &plan;
  const Bindings &bindings;
  DenseMap<Operation *, Value> boundInputs;
};

class ModuleBuilder {
public:
  ModuleBuilder(const ModelFiles &files, const SavedModelOptions &options, ModuleOp module)
      : files(files), options(options), module(module),
        state{graph::Converter(module.getContext()), {}},
        builder(OpBuilder::atBlockEnd(module.getBody())),
        sharedCheckpoint(std::make_shared<Checkpoint>(files.checkpoint)) {}

  LogicalResult run(proto::MetaGraphDef &meta, ImportedModel &model) {
    Location loc = module.getLoc();
    const proto::GraphDef &graph = meta.graph_def();
    if (Error failure = plan.make(meta, files, options, model))
      return emitError(loc, toString(std::move(failure)));
    if (failed(declareLibrary(state, graph, loc)))
      return failure();
    names.insert_range(state.library.keys());
    auto functionNames = llvm::map_to_vector(plan.functions, [&](const PlannedFunction &planned) {
      return takeName(planned.entry.name);
    });
    for (auto step :
         {&ModuleBuilder::openCheckpoint, &ModuleBuilder::addVariables, &ModuleBuilder::addAssets})
      if (Error failure = (this->*step)())
        return emitError(loc, toString(std::move(failure)));

    if (options.mapsWeights)
      model.dropPages = [mapped = sharedCheckpoint] { mapped->dropPages(); };

    SmallVector<Attribute> initializers;
    for (auto [planned, name] : llvm::zip(plan.functions, functionNames))
      if (!planned.initializerType.empty())
        initializers.insert(initializers.begin(), SymbolRefAttr::get(name));
    if (!initializers.empty())
      SessionInitializerOp::create(builder, loc, builder.getArrayAttr(initializers));
    for (auto [planned, name] : llvm::zip(plan.functions, functionNames)) {
      auto function = func::FuncOp::create(builder, loc, name, builder.getFunctionType({}, {}));
      if (failed(EntryImporter(state, function, plan, bindings).run(planned)))
        return failure();
    }
    module->setAttr(kSemantics, builder.getUnitAttr());
    return importLibrary(state, graph, module, /*origins=*/nullptr);
  }

private:
  StringAttr takeName(StringRef wanted) {
    std::string name = wanted.str();
    for (unsigned suffix = 1; name.empty() || !names.insert(name).second; ++suffix)
      name = (wanted + "_" + Twine(suffix)).str();
    return builder.getStringAttr(name);
  }

  Error openCheckpoint() {
    SmallVector<SavedTensor> tensors;
    for (const PlannedVariable &variable : llvm::make_second_range(plan.variables))
      if (variable.saved)
        tensors.push_back(*variable.saved);
    if (tensors.empty())
      return Error::success();
    if (Error failure = checkpoint.open())
      return failure;
    uint64_t bytes = 0;
    for (const SavedTensor &tensor : tensors) {
      Expected<RankedTensorType> type = checkpoint.getType(tensor, state.converter);
      if (!type)
        return type.takeError();
      bytes = llvm::SaturatingMultiplyAdd<uint64_t>(
          type->getNumElements(), tf_type::getElementBytes(type->getElementType()), bytes);
    }
    if (options.mustFitGraphDef && bytes > graph::kMaxMessageBytes)
      return error("the weights take {0:N} bytes, but a GraphDef holds at most 2 GB; write MLIR "
                   "bytecode instead, with `-o frozen.mlirbc`",
                   bytes);
    return checkpoint.verify();
  }

  Expected<GlobalTensorOp> addVariable(const PlannedVariable &variable) {
    graph::Converter &converter = state.converter;
    const proto::NodeDef &node = *variable.node;
    ElementsAttr value;
    if (variable.saved || variable.constant)
      if (Error failure =
              (variable.saved ? checkpoint.read(*variable.saved, converter, options.mapsWeights)
                              : converter.importTensor(*variable.constant))
                  .moveInto(value))
        return failure;

    // A reference variable of an old graph says nothing with an empty shape.
    const proto::TensorShape &shape = getAttr(node, "shape").shape();
    bool hasShape = !isRefVariable(node) || !shape.dim().empty() ||
                    (value && value.getShapedType().getRank() == 0);
    hasShape &= !variable.changesShape;
    proto::DataType dtype = graph::withoutRef(getAttr(node, "dtype").type());
    TensorType type;
    if (Error failure =
            converter.importTensorType(dtype, hasShape ? &shape : nullptr).moveInto(type))
      return failure;
    if (value && (value.getElementType() != type.getElementType() ||
                  failed(verifyCompatibleShape(type, value.getType()))))
      return error("it is a {0}, but its value is a {1}; is the checkpoint another model's?", type,
                   value.getType());
    return GlobalTensorOp::create(builder, NameLoc::get(builder.getStringAttr(node.name())),
                                  takeName(node.name()), value, TypeAttr::get(type),
                                  builder.getUnitAttr());
  }

  Error addVariables() {
    for (const auto &[key, variable] : plan.variables)
      if (Error failure = addVariable(variable).moveInto(bindings.variables[key]))
        return error("variable '{0}': {1}", variable.node->name(), toString(std::move(failure)));
    return Error::success();
  }

  Error addAssets() {
    for (const PlannedFunction &function : plan.functions) {
      for (Node *node : function.subgraph.nodes) {
        if (!isAsset(node) || bindings.assets.contains(node->feed->key))
          continue;
        const std::string &name = node->feed->key;
        std::string path = StringRef(name).starts_with("/") ? name : files.folder + "/" + name;
        if (Error failure = files.checkAsset(path))
          return failure;
        if (!llvm::sys::fs::is_directory(path))
          if (Error failure = openFile(path).takeError())
            return failure;
        bindings.assets[name] = AssetOp::create(builder, NameLoc::get(builder.getStringAttr(name)),
                                                takeName(name), builder.getStringAttr(name));
      }
    }
    return Error::success();
  }

  const ModelFiles &files;
  const SavedModelOptions &options;
  ModuleOp module;
  graph::ImportState state;
  OpBuilder builder;
  std::shared_ptr<Checkpoint> sharedCheckpoint;
  Checkpoint &checkpoint = *sharedCheckpoint;
  Plan plan{state.converter, checkpoint};
  Bindings bindings;
  llvm::StringSet<> names;
};

} // namespace
} // namespace saved_model

ImportedModel importSavedModel(const ModelFiles &files, Location loc,
                               const SavedModelOptions &options) {
  using namespace saved_model;
  auto fail = [&](Error failure) {
    emitError(loc, toString(std::move(failure)));
    return ImportedModel();
  };
  google::protobuf::Arena arena;
  proto::SavedModel &model = *proto::SavedModel::default_instance().New(&arena);
  if (Error failure = parseModel(files, model))
    return fail(std::move(failure));
  Expected<proto::MetaGraphDef &> meta = chooseMetaGraph(model, options.tags);
  if (!meta)
    return fail(meta.takeError());
  registerExtraOps(meta->meta_info_def().stripped_op_list());
  SavedModelOptions completed = options;
  if (files.kind == ModelFiles::Kind::GraphDef && options.outputs.empty()) {
    graph::Converter converter(loc.getContext());
    completed.outputs = findFinalTensors(*meta, converter);
  }

  ImportedModel imported;
  imported.tags.assign(meta->meta_info_def().tags().begin(), meta->meta_info_def().tags().end());
  if (options.allowsWholeGraph && completed.outputs.empty() && getSignatureNames(*meta).empty()) {
    imported.module = importGraphDef(meta->graph_def(), loc);
    return imported;
  }
  loc.getContext()->loadDialect<tf_saved_model::TFSavedModelDialect>();
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  if (succeeded(ModuleBuilder(files, completed, *module).run(*meta, imported)) &&
      succeeded(verify(*module)))
    imported.module = std::move(module);
  return imported;
}

} // namespace mlir::tfx
