// What the programs that read a GraphDef need of its form, beyond its meaning.

#include "Export.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Support/Nodes.h"

namespace mlir::tfx::graph {

void separateIntegers(ModuleOp module) {
  if (!module->hasAttr(TFXDialect::kOwnIntegers))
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

void omitUnstatedAttrs(ModuleOp module, proto::GraphDef &graph) {
  auto unstated = module->getAttrOfType<DictionaryAttr>(TFXDialect::kUnstatedAttrs);
  if (!unstated)
    return;
  forEachNode(graph, [&](proto::NodeDef &node, StringRef) {
    auto names = unstated.getAs<ArrayAttr>(node.op());
    const Signature *signature = names ? lookupSignature(node.op()) : nullptr;
    if (!signature)
      return;
    auto isUnstated = [&](const proto::AttrEntry &entry) {
      const proto::OpDef::Attr *declared = signature->findAttr(entry.key());
      return declared && declared->has_default_value() &&
             llvm::is_contained(names, StringAttr::get(names.getContext(), entry.key())) &&
             entry.value().SerializeAsString() == declared->default_value().SerializeAsString();
    };
    llvm::erase_if(*node.mutable_attr(), isUnstated);
  });
}

} // namespace mlir::tfx::graph
