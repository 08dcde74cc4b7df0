#ifndef TFX_LIB_TARGET_GRAPHDEF_IMPORTFUNCTION_H
#define TFX_LIB_TARGET_GRAPHDEF_IMPORTFUNCTION_H

#include "Import.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::tfx::graph {

/// These two fill in `function`. `origin` may be null.
LogicalResult importEntry(ImportState &state, func::FuncOp function,
                          const Origins::Function *origin, const proto::GraphDef &graph,
                          const ImportOptions &options);
LogicalResult importFunction(ImportState &state, func::FuncOp function,
                             const Origins::Function *origin, const proto::FunctionDef &def);

/// Collects a function's arguments, results and attributes around its body.
class FunctionImporter {
public:
  FunctionImporter(ImportState &state, func::FuncOp function, bool isLibrary,
                   const Origins::Function *origin)
      : converter(state.converter), function(function), origin(origin), builder(function),
        body(state, function, isLibrary, origin) {}

protected:
  using Tensor = BodyImporter::Tensor;

  /// The type that the argument had before the export, if the graph does not contradict it.
  Type restoreArgumentType(size_t index, Type type) {
    func::FuncOp before = origin ? origin->op : nullptr;
    if (!before || index >= before.getNumArguments() ||
        !tf_type::areCompatible(before.getArgumentTypes()[index], type))
      return type;
    return before.getArgumentTypes()[index];
  }

  Error addAttrs(const AttrEntries &entries, NamedAttrList &target,
                 ArrayRef<StringRef> skipped = {}) {
    for (const proto::AttrEntry &entry : entries) {
      if (llvm::is_contained(skipped, entry.key()))
        continue;
      if (!entry.value().has_func()) {
        if (Error failure = converter.importAttr(entry, "tf.", target))
          return failure;
        continue;
      }
      // As with `_implements`, the name need not be that of a function of the library.
      NamedAttrList own;
      for (const proto::AttrEntry &inner : entry.value().func().attr())
        if (Error failure = converter.importAttr(inner, "", own))
          return failure;
      target.set("tf." + entry.key(),
                 builder.getAttr<tf_type::FuncAttr>(
                     SymbolRefAttr::get(builder.getContext(), entry.value().func().name()),
                     own.getDictionary(builder.getContext())));
    }
    return Error::success();
  }

  /// Drops the attributes that `type` says too, so that they cannot go stale.
  static void dropHandleData(Type type, NamedAttrList &target) {
    if (getElementTypeOrSelf(type) == tf_type::getPlainElementType(type) || tf_type::isRef(type))
      return;
    target.erase(("tf." + kHandleDtypes).str());
    target.erase(("tf." + kHandleShapes).str());
  }

  LogicalResult finish(bool prune) {
    if (failed(body.build(outputs, controlOutputs, prune)))
      return failure();
    auto toDictionary = [&](const NamedAttrList &list) {
      return list.getDictionary(builder.getContext());
    };
    resultAttrs.resize(outputs.size());
    for (auto [type, list] : llvm::zip(function.getArgumentTypes(), argumentAttrs))
      dropHandleData(type, list);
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
};

} // namespace mlir::tfx::graph

#endif // TFX_LIB_TARGET_GRAPHDEF_IMPORTFUNCTION_H
