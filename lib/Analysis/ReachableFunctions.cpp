#include "tfx/Analysis/ReachableFunctions.h"

#include "tfx/Dialect/TFDevice.h"
#include "tfx/Dialect/TFFunctionUserOps.h"

namespace mlir::tfx {

static void forEachSymbolRef(Attribute value, function_ref<void(SymbolRefAttr)> visit) {
  if (auto symbol = dyn_cast<SymbolRefAttr>(value))
    visit(symbol);
  else
    value.walkImmediateSubElements([&](Attribute nested) { forEachSymbolRef(nested, visit); },
                                   [](Type) {});
}

void forEachSymbolRef(Operation *op, function_ref<void(SymbolRefAttr)> visit) {
  // Unlike `getAttrs`, this does not intern a dictionary for each op.
  NamedAttrList inherent;
  op->getName().populateInherentAttrs(op, inherent);
  for (NamedAttribute attribute : inherent)
    forEachSymbolRef(attribute.getValue(), visit);
  forEachSymbolRef(op->getRawDictionaryAttrs(), visit);
  if (Attribute properties = op->isRegistered() ? nullptr : op->getPropertiesAsAttribute())
    forEachSymbolRef(properties, visit);
}

SmallVector<func::FuncOp> getReachableFunctions(ArrayRef<Operation *> roots,
                                                function_ref<bool(Operation *)> skip) {
  SymbolTableCollection tables;
  SetVector<func::FuncOp, SmallVector<func::FuncOp>> reached;
  auto scan = [&](Operation *root) {
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (skip && skip(op))
        return WalkResult::skip();
      forEachSymbolRef(op, [&](SymbolRefAttr symbol) {
        if (auto function = tables.lookupNearestSymbolFrom<func::FuncOp>(op, symbol))
          reached.insert(function);
      });
      return WalkResult::advance();
    });
  };
  llvm::for_each(roots, scan);
  for (size_t next = 0; next < reached.size(); ++next) // NOLINT(modernize-loop-convert): it grows
    scan(reached[next]);
  return reached.takeVector();
}

SmallVector<Operation *> getClusterCode(Operation *root, function_ref<bool(Operation *)> skip) {
  SmallVector<Operation *> clusters;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa<tf_device::ClusterOp, tf_device::ClusterFuncOp>(op))
      return WalkResult::advance();
    clusters.push_back(op);
    return WalkResult::skip();
  });
  SmallVector<func::FuncOp> functions = getReachableFunctions(clusters, skip);
  llvm::append_range(clusters, functions);
  return clusters;
}

DenseSet<Operation *> getDifferentiatedFunctions(Operation *root) {
  SmallVector<Operation *> gradients;
  root->walk([&](Operation *op) {
    if (isa<TF::SymbolicGradientOp>(op))
      gradients.push_back(op);
  });
  return {llvm::from_range, getReachableFunctions(gradients)};
}

DenseSet<StringAttr> getReferencedNames(Operation *root) {
  DenseSet<StringAttr> names;
  root->walk([&](Operation *op) {
    forEachSymbolRef(op, [&](SymbolRefAttr symbol) { names.insert(symbol.getRootReference()); });
  });
  return names;
}

} // namespace mlir::tfx
