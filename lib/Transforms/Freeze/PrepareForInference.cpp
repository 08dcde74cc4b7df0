#include "tfx/Conversion/Nodes.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_PREPAREFORINFERENCEPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace tf_saved_model;

ArrayRef<Attribute> getPath(DictionaryAttr attrs) {
  auto path = attrs ? attrs.getAs<ArrayAttr>(kIndexPath) : nullptr;
  return path ? path.getValue() : ArrayRef<Attribute>();
}

std::string spell(Attribute step) {
  auto key = dyn_cast<StringAttr>(step);
  return key ? key.str() : std::to_string(cast<IntegerAttr>(step).getValue().getSExtValue());
}

/// The keys of a function's arguments or results. Nested keys that are alike get their whole path.
SmallVector<std::string> findKeys(ArrayRef<DictionaryAttr> values, StringRef fallback) {
  DenseMap<Attribute, unsigned> counts;
  for (DictionaryAttr attrs : values)
    if (!getPath(attrs).empty())
      ++counts[getPath(attrs).back()];
  SmallVector<std::string> keys;
  for (auto [index, attrs] : llvm::enumerate(values)) {
    // A leading number is only the position among the Python function's arguments or results.
    ArrayRef<Attribute> path = getPath(attrs).drop_while(llvm::IsaPred<IntegerAttr>);
    auto given = attrs ? attrs.getAs<StringAttr>("tf._user_specified_name") : nullptr;
    if (!path.empty() && isa<StringAttr>(path.back()) && counts[path.back()] == 1)
      keys.push_back(spell(path.back()));
    else if (!path.empty())
      keys.push_back(llvm::join(llvm::map_to_vector(path, spell), "/"));
    else
      keys.push_back(given && !given.empty() ? given.str() : (fallback + Twine(index)).str());
  }
  return keys;
}

/// Writes the signature's keys to `tf.entry_function`, from where the exporter takes its names.
void nameByKeys(func::FuncOp function) {
  SmallVector<DictionaryAttr> arguments;
  SmallVector<DictionaryAttr> results;
  function.getAllArgAttrs(arguments);
  function.getAllResultAttrs(results);
  llvm::erase_if(arguments, [](DictionaryAttr attrs) { return attrs.contains(kBoundInput); });
  SmallVector<std::string> names = findKeys(arguments, "input_");
  names.append(findKeys(results, "output_"));

  // A key that is a name already keeps it, so only the others and the repeated ones give way.
  llvm::StringMap<size_t> owners;
  for (auto [index, name] : llvm::enumerate(names))
    if (name == makeNodeName(name))
      owners.try_emplace(name, index);
  for (auto [index, name] : llvm::enumerate(names)) {
    std::string stem = name = makeNodeName(name);
    for (unsigned copy = 1; owners.try_emplace(name, index).first->second != index; ++copy)
      name = stem + "_" + std::to_string(copy);
    name += ":0";
  }

  Builder builder(function);
  NamedAttrList entry(function->getAttrOfType<DictionaryAttr>(kEntryFunction));
  auto list = [&](ArrayRef<std::string> part) {
    return builder.getStringAttr(llvm::join(part, ","));
  };
  entry.set("inputs", list(ArrayRef(names).take_front(arguments.size())));
  entry.set("outputs", list(ArrayRef(names).drop_front(arguments.size())));
  function->setAttr(kEntryFunction, entry.getDictionary(function.getContext()));
}

void dropTrainingAndRuntimeHints(Operation *op) {
  for (StringRef name : {"_class", "_lower_using_switch_merge", "tf.gradient"})
    op->removeDiscardableAttr(name);
  // Inlining may rename the node, and so part it from the others that mean the same table.
  auto byName = op->getAttrOfType<BoolAttr>("use_node_name_sharing");
  auto shared = op->getAttrOfType<StringAttr>("shared_name");
  if (byName && byName.getValue() && (!shared || shared.empty()) &&
      !getNodeName(op->getLoc()).empty())
    op->setAttr("shared_name", StringAttr::get(op->getContext(), getNodeName(op->getLoc())));
}

struct PrepareForInference : impl::PrepareForInferencePassBase<PrepareForInference> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    module->setAttr(kForInference, UnitAttr::get(&getContext()));
    module.walk(dropTrainingAndRuntimeHints);
    SmallVector<func::FuncOp> initializers = getInitializers(module, SymbolTable(module));
    for (auto function : module.getOps<func::FuncOp>())
      if (isExported(function) && !llvm::is_contained(initializers, function))
        nameByKeys(function);
  }
};

} // namespace
} // namespace mlir::tfx
