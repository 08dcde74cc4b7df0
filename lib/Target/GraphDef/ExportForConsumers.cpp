// What the programs that read a GraphDef need of its form, beyond its meaning.

#include "Export.h"
#include "tfx/Conversion/Nodes.h"
#include "tfx/Dialect/TF.h"

namespace mlir::tfx::graph {

void separateIntegers(ModuleOp module) {
  if (!module->hasAttr(kOwnIntegers))
    return;
  module.walk([](TF::ConstOp constant) {
    if (!constant.getValue().getElementType().isInteger())
      return;
    OpBuilder builder(constant);
    for (OpOperand &use : llvm::make_early_inc_range(constant->getUses()))
      if (!constant->hasOneUse())
        use.set(builder.clone(*constant)->getResult(0));
  });
}

static void omitUnstatedAttrs(DictionaryAttr unstated, NodeDefs &nodes) {
  for (proto::NodeDef &node : nodes) {
    auto names = unstated.getAs<ArrayAttr>(node.op());
    if (!names)
      continue;
    Expected<const Signature &> signature = findSignature(node.op());
    if (llvm::errorToBool(signature.takeError()))
      continue;
    auto isUnstated = [&](const proto::AttrEntry &entry) {
      const proto::OpDef::Attr *declared = signature->findAttr(entry.key());
      return declared && declared->has_default_value() &&
             llvm::is_contained(names, StringAttr::get(names.getContext(), entry.key())) &&
             entry.value().SerializeAsString() == declared->default_value().SerializeAsString();
    };
    AttrEntries &attrs = *node.mutable_attr();
    attrs.erase(llvm::remove_if(attrs, isUnstated), attrs.end());
  }
}

void omitUnstatedAttrs(ModuleOp module, proto::GraphDef &graph) {
  auto unstated = module->getAttrOfType<DictionaryAttr>(kUnstatedAttrs);
  if (!unstated)
    return;
  omitUnstatedAttrs(unstated, *graph.mutable_node());
  for (int index : llvm::seq(graph.library().function_size()))
    omitUnstatedAttrs(unstated,
                      *graph.mutable_library()->mutable_function(index)->mutable_node_def());
}

} // namespace mlir::tfx::graph
