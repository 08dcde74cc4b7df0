// A GraphDef has nothing around it that says how to load or run it, so its nodes must tell.

#include "Subgraph.h"

namespace mlir::tfx::saved_model {

static NodesByName index(const proto::MetaGraphDef &meta) {
  NodesByName nodes;
  for (const proto::NodeDef &node : meta.graph_def().node())
    nodes[node.name()] = &node;
  return nodes;
}

/// The exporter's `init` gives the variables their saved values. TensorFlow's node of that name
/// gives them the values from before training, through nodes that are named otherwise.
static bool hasExportedInit(const NodesByName &nodes) {
  const proto::NodeDef *init = nodes.lookup("init");
  return init && init->op() == "NoOp" && !init->input().empty() &&
         llvm::all_of(init->input(),
                      [](StringRef input) {
                        return input.ends_with("/assign") ||
                               !input.rsplit('/').second.starts_with("Assign");
                      }) &&
         llvm::none_of(nodes, [](const auto &entry) {
           const proto::NodeDef &node = *entry.second;
           return isRefVariable(node) || node.op() == "VarIsInitializedOp";
         });
}

static bool fillsStaticTable(const proto::NodeDef &node, const NodesByName &nodes) {
  StringRef op = node.op();
  if (!op.starts_with("LookupTableImport") || node.input().empty())
    return op.starts_with("InitializeTable");
  return StringRef(getProducer(node.input(0), nodes).op()).starts_with("HashTable");
}

void describePlainGraph(proto::MetaGraphDef &meta, bool hasCheckpoint) {
  NodesByName nodes = index(meta);
  if (hasCheckpoint && nodes.contains("save/restore_all") && nodes.contains("save/Const")) {
    meta.mutable_saver_def()->set_restore_op_name("save/restore_all");
    meta.mutable_saver_def()->set_filename_tensor_name("save/Const");
  }
  auto &collection = *meta.add_collection_def();
  collection.set_key("table_initializer");
  auto &initializers = *collection.mutable_value()->mutable_node_list();
  if (!hasCheckpoint && hasExportedInit(nodes))
    return initializers.add_value("init");
  for (const proto::NodeDef &node : meta.graph_def().node())
    if (fillsStaticTable(node, nodes))
      initializers.add_value(node.name());
}

std::vector<std::string> findFinalTensors(const proto::MetaGraphDef &meta,
                                          graph::Converter &converter) {
  const graph::NodeDefs &nodes = meta.graph_def().node();
  if (llvm::any_of(nodes, isVariable) && !hasExportedInit(index(meta)))
    return {};
  llvm::StringSet<> used;
  for (const proto::NodeDef &node : nodes)
    for (StringRef input : node.input())
      used.insert(splitTensorName(input.ltrim('^')).first);
  std::vector<std::string> tensors;
  for (const proto::NodeDef &node : nodes) {
    if (used.contains(node.name()) || node.input().empty() || isPlaceholder(node))
      continue;
    // An op that is not known is reported when it is imported.
    auto types = llvm::expectedToOptional(findOutputTypes(node, converter));
    size_t count = types && !node.op().starts_with("FusedBatchNorm") ? types->size() : 1;
    for (size_t output = 0; output < count; ++output)
      tensors.push_back(node.name() + ":" + std::to_string(output));
  }
  return tensors;
}

} // namespace mlir::tfx::saved_model
