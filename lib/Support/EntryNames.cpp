#include "tfx/Support/EntryNames.h"

#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Support/Nodes.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

using namespace tf_saved_model;

static ArrayRef<Attribute> getPath(DictionaryAttr attrs) {
  auto path = attrs.getAs<ArrayAttr>(kIndexPath);
  return path ? path.getValue() : ArrayRef<Attribute>();
}

static std::string spell(Attribute step) {
  auto key = dyn_cast<StringAttr>(step);
  return key ? key.str() : std::to_string(cast<IntegerAttr>(step).getValue().getSExtValue());
}

/// The keys of a function's arguments or results. Nested keys that are alike get their whole path.
static SmallVector<std::string> findKeys(ArrayRef<DictionaryAttr> values, StringRef fallback) {
  DenseMap<Attribute, unsigned> counts;
  for (DictionaryAttr attrs : values)
    if (!getPath(attrs).empty())
      ++counts[getPath(attrs).back()];
  SmallVector<std::string> keys;
  for (auto [index, attrs] : llvm::enumerate(values)) {
    // A leading number is only the position among the Python function's arguments or results.
    ArrayRef<Attribute> path = getPath(attrs).drop_while(llvm::IsaPred<IntegerAttr>);
    auto given = attrs.getAs<StringAttr>("tf._user_specified_name");
    given = given && !given.empty() ? given : attrs.getAs<StringAttr>(TFXDialect::kName);
    if (!path.empty() && isa<StringAttr>(path.back()) && counts[path.back()] == 1)
      keys.push_back(spell(path.back()));
    else if (!path.empty())
      keys.push_back(llvm::join(llvm::map_to_vector(path, spell), "/"));
    else
      keys.push_back(given && !given.empty() ? given.str() : (fallback + Twine(index)).str());
  }
  return keys;
}

EntryNames::EntryNames(func::FuncOp function)
    : inputs(llvm::to_vector_of<std::string>(getEntryNames(function, "inputs"))),
      outputs(llvm::to_vector_of<std::string>(getEntryNames(function, "outputs"))),
      controlOutputs(llvm::to_vector_of<std::string>(getEntryNames(function, "control_outputs"))) {
  if (isExported(function))
    taken = fromKeys(function).taken;
  for (StringRef tensor : llvm::concat<std::string>(inputs, outputs))
    taken.try_emplace(tensor.split(':').first);
}

EntryNames EntryNames::fromKeys(func::FuncOp function) {
  SmallVector<DictionaryAttr> arguments;
  SmallVector<DictionaryAttr> results;
  function.getAllArgAttrs(arguments);
  function.getAllResultAttrs(results);
  llvm::erase_if(arguments, [](DictionaryAttr attrs) { return attrs.contains(kBoundInput); });
  EntryNames names;
  names.inputs = findKeys(arguments, "input_");
  names.outputs = findKeys(results, "output_");
  // A key that is a name already keeps it, so only the others and the repeated ones give way.
  SmallVector<std::string *> others;
  for (std::string &key : llvm::concat<std::string>(names.inputs, names.outputs))
    if (key != makeNodeName(key) || !names.taken.try_emplace(key).second)
      others.push_back(&key);
  for (std::string *key : others)
    *key = names.claim(*key);
  return names;
}

std::string EntryNames::claim(const Twine &wish) {
  std::string stem = makeNodeName(wish.str());
  std::string name = stem;
  while (!taken.try_emplace(name).second)
    name = stem + "_" + std::to_string(++taken[stem]);
  return name;
}

DictionaryAttr EntryNames::toAttribute(MLIRContext *context, DictionaryAttr old) const {
  NamedAttrList lists(old);
  for (auto [key, names] : {std::pair("inputs", &inputs), std::pair("outputs", &outputs),
                            std::pair("control_outputs", &controlOutputs)})
    if (!old || old.contains(key) || !names->empty())
      lists.set(key, StringAttr::get(context, llvm::join(*names, ",")));
  return lists.getDictionary(context);
}

void EntryNames::setOn(func::FuncOp function) const {
  auto old = function->getAttrOfType<DictionaryAttr>(kEntryFunction);
  function->setAttr(kEntryFunction, toAttribute(function.getContext(), old));
}

func::FuncOp findEntry(ModuleOp module, StringRef name) {
  SymbolTable symbols(module);
  if (auto function = symbols.lookup<func::FuncOp>(name.empty() ? "main" : name))
    return function;
  SmallVector<func::FuncOp> initializers = getInitializers(module, symbols);
  SmallVector<func::FuncOp> candidates;
  SmallVector<std::string> names;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.isPublic() || llvm::is_contained(initializers, function))
      continue;
    ArrayRef<Attribute> exported = getExportedNames(function);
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

void dropAttrs(Operation *op, function_ref<bool(StringRef)> isDropped) {
  auto filter = [&](DictionaryAttr all) {
    auto stays = [&](NamedAttribute attr) { return !isDropped(attr.getName()); };
    return DictionaryAttr::getWithSorted(op->getContext(), llvm::filter_to_vector(all, stays));
  };
  op->setDiscardableAttrs(filter(op->getDiscardableAttrDictionary()));
  auto function = dyn_cast<func::FuncOp>(op);
  if (!function)
    return;
  // To edit the arguments one by one would copy the list for each.
  SmallVector<DictionaryAttr> arguments;
  SmallVector<DictionaryAttr> results;
  function.getAllArgAttrs(arguments);
  function.getAllResultAttrs(results);
  function.setAllArgAttrs(llvm::map_to_vector(arguments, filter));
  function.setAllResultAttrs(llvm::map_to_vector(results, filter));
}

void dropSavedModelAttrs(func::FuncOp function) {
  dropAttrs(function, [](StringRef name) {
    return llvm::is_contained<StringRef>(
        {kExportedNames, kInitializerType, kBoundInput, kIndexPath}, name);
  });
}

void makeInternal(func::FuncOp function) {
  dropSavedModelAttrs(function);
  function->removeAttr(kEntryFunction);
  function.setPrivate();
}

} // namespace mlir::tfx
