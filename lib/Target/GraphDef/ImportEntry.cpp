// The graph becomes the entry function, whose arguments and results the options choose.

#include "ImportFunction.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Dialect/TFShapes.h"
#include "tfx/Support/EntryNames.h"

namespace mlir::tfx::graph {
namespace {

class EntryImporter : public FunctionImporter {
public:
  using FunctionImporter::FunctionImporter;

  LogicalResult run(const proto::GraphDef &graph, const ImportOptions &options) {
    return success(succeeded(body.addNodes(graph.node())) &&
                   succeeded(body.check(options.graphAsFunction ? readArgsAndRetvals(graph)
                                                                : readFeeds(options))) &&
                   succeeded(body.check(readFetches(options))) &&
                   succeeded(finish(options.pruneUnusedNodes)));
  }

private:
  Error addFeed(Tensor tensor, Type type, StringRef name) {
    body.feed(tensor, body.addArgument(restoreArgumentType(argumentAttrs.size(), type), name));
    names.inputs.emplace_back(name);
    NamedAttrList &target = argumentAttrs.emplace_back();
    const proto::NodeDef &def = *body.getNode(tensor.node).def;
    return def.op() == "Placeholder" || isArgOp(def.op()) ? addNodeAttrs(def, target)
                                                          : Error::success();
  }

  /// For a node that becomes an argument or a result.
  Error addNodeAttrs(const proto::NodeDef &def, NamedAttrList &target) {
    if (!def.device().empty())
      target.set("tf.device", builder.getStringAttr(def.device()));
    return addAttrs(def.attr(), target, {"T", "dtype", "index", "shape", kInferredShapes});
  }

  Error readFeeds(const ImportOptions &options) {
    DenseSet<std::pair<int, int>> fed;
    bool contradictsGraph = false;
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
      if (!input.subtypes.empty())
        if (Error failure = converter.importSubtypes(element, input.subtypes).moveInto(element))
          return error("input array '{0}': {1}", input.name, toString(std::move(failure)));
      type = type.cloneWith(std::nullopt, element);
      if (input.shape)
        if (Error failure = converter.importTensorType(element, &*input.shape).moveInto(type))
          return failure;
      contradictsGraph |= !TF::Shape::of(type).implies(TF::Shape::of(body.getType(*tensor)));
      if (Error failure = addFeed(*tensor, type, input.name))
        return failure;
      if (input.shape)
        argumentAttrs.back().erase(("tf." + Twine(kOutputShapes)).str());
    }
    // The nodes' `_output_shapes` were inferred for other inputs.
    return contradictsGraph ? body.ignoreOutputShapes() : Error::success();
  }

  Error readArgsAndRetvals(const proto::GraphDef &graph) {
    std::map<int64_t, int> args;
    std::map<int64_t, int> retvals;
    for (int position = 0; position < graph.node_size(); ++position) {
      const proto::NodeDef &def = graph.node(position);
      if (!isArgOp(def.op()) && !isRetvalOp(def.op()))
        continue;
      const proto::AttrValue *index = findAttr(def.attr(), "index");
      if (!index || !(isArgOp(def.op()) ? args : retvals).emplace(index->i(), position).second)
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
      if (Error failure = addNodeAttrs(def, resultAttrs.emplace_back()))
        return error("node '{0}': {1}", def.name(), toString(std::move(failure)));
      names.outputs.push_back(def.name());
      body.skip(position);
    }
    return Error::success();
  }

  Error readFetches(const ImportOptions &options) {
    for (const std::string &name : options.outputs) {
      if (Error failure = body.findTensor(name).moveInto(outputs.emplace_back()))
        return error("output array: {0}", toString(std::move(failure)));
      names.outputs.push_back(name);
    }
    for (const std::string &name : options.controlOutputs)
      if (Error failure = body.findNode(name).moveInto(controlOutputs.emplace_back()))
        return error("control output array: {0}", toString(std::move(failure)));
    if (options.pruneUnusedNodes && outputs.empty() && controlOutputs.empty())
      return error("pruning needs an output or a control output to keep");
    if (names.inputs.empty() && outputs.empty() && controlOutputs.empty())
      return Error::success();

    for (int node : controlOutputs)
      names.controlOutputs.push_back(body.getNode(node).def->name());
    attrs.set(tf_saved_model::kEntryFunction, names.toAttribute(builder.getContext()));
    return Error::success();
  }

  EntryNames names;
};

} // namespace

LogicalResult importEntry(ImportState &state, func::FuncOp function,
                          const Origins::Function *origin, const proto::GraphDef &graph,
                          const ImportOptions &options) {
  return EntryImporter(state, function, /*isLibrary=*/false, origin).run(graph, options);
}

} // namespace mlir::tfx::graph
