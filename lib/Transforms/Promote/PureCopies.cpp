#include "PureCopies.h"

#include "tfx/Dialect/TFSavedModel.h"

namespace mlir::tfx::promote {

StringAttr PureCopies::makeName(func::FuncOp original) {
  StringAttr name;
  do
    name = StringAttr::get(original.getContext(),
                           original.getSymName() + "_pure_" + Twine(counts[original]++));
  while (variables.getFlow().getSymbols().lookup(name));
  return name;
}

/// The attributes of a handle argument that still hold for its value.
static DictionaryAttr forValue(DictionaryAttr attrs, MLIRContext *context) {
  NamedAttrList kept(attrs);
  for (StringRef name : {"tf._output_shapes", "tf._handle_dtypes", "tf._handle_shapes",
                         "tf._resource_arg_unique_id", "tfx.extra"})
    kept.erase(name);
  return kept.getDictionary(context);
}

func::FuncOp PureCopies::request(func::FuncOp original, Convention convention) {
  std::vector<uintptr_t> key = {std::bit_cast<uintptr_t>(original.getOperation()),
                                convention.types.size()};
  for (Type type : convention.types)
    key.push_back(std::bit_cast<uintptr_t>(type.getAsOpaquePointer()));
  llvm::append_range(key, llvm::make_second_range(convention.variables));
  llvm::append_range(key, convention.returned);
  func::FuncOp &function = known[key];
  if (function)
    return function;

  Builder builder(original);
  SmallVector<Type> inputs;
  SmallVector<DictionaryAttr> inputAttrs;
  ArrayRef<Type> unplaced = convention.types;
  for (auto [index, type] : llvm::enumerate(original.getArgumentTypes())) {
    if (!tf_type::isHandle(type)) {
      inputs.push_back(type);
      inputAttrs.push_back(original.getArgAttrDict(index));
    } else if (convention.isEntry) {
      inputs.push_back(unplaced.consume_front());
      inputAttrs.push_back(forValue(original.getArgAttrDict(index), builder.getContext()));
    }
  }
  llvm::append_range(inputs, unplaced);
  inputAttrs.resize(inputs.size());

  SmallVector<Type> results;
  SmallVector<DictionaryAttr> resultAttrs;
  for (auto [index, type] : llvm::enumerate(original.getResultTypes())) {
    if (!tf_type::isHandle(type)) {
      results.push_back(type);
      resultAttrs.push_back(original.getResultAttrDict(index));
    }
  }
  for (unsigned variable : convention.returned)
    results.push_back(convention.types[variable]);
  resultAttrs.resize(results.size());

  function = original.cloneWithoutRegions();
  function.setFunctionType(builder.getFunctionType(inputs, results));
  function.setAllArgAttrs(inputAttrs);
  function.setAllResultAttrs(resultAttrs);
  function->removeAttr("tf._input_shapes");
  bool takesPlace = replaced.contains(original) && counts.try_emplace(original, 1).second;
  if (!takesPlace) {
    function.setSymNameAttr(makeName(original));
    function.setPrivate();
    function->removeAttr(tf_saved_model::kEntryFunction);
  }
  copies.push_back({original, std::move(convention), function, {}, {}, {}});
  return function;
}

LogicalResult PureCopies::build() {
  // Nested calls can double the ways in which handles coincide at each level.
  constexpr int64_t kMaxGrowthFactor = 100;
  constexpr int64_t kFreeGrowth = 1'000'000;
  auto sizeOf = [](Operation *root) {
    int64_t size = 0;
    root->walk([&](Operation *op) { size += 1 + op->getNumOperands(); });
    return size;
  };
  std::optional<int64_t> limit;
  int64_t size = 0;
  for (size_t next = 0; next < copies.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
    Copy &copy = copies[next];
    size += copy.convention.isEntry ? 0 : sizeOf(copy.original);
    if (size > kFreeGrowth && !limit)
      limit = kFreeGrowth + kMaxGrowthFactor * sizeOf(module);
    if (limit && size > *limit)
      return emitError(copy.original.getLoc(), "cannot promote resources: the copies of this "
                                               "function and its callers would be over ")
             << kMaxGrowthFactor << " times the size of the module";
    if (failed(buildBody(copy, *this, variables)))
      return failure();
  }
  return success();
}

void PureCopies::commit() {
  for (Copy &copy : copies) {
    for (auto [op, block, previous] : llvm::reverse(copy.moves))
      op->moveBefore(block, previous ? std::next(previous->getIterator()) : block->begin());
    for (auto [from, to] : copy.replacements)
      from.replaceAllUsesWith(to);
    copy.erased.dropColocations(*copy.function);
    OpBuilder(copy.original).insert(copy.function.release());
  }
  for (Copy &copy : copies)
    if (replaced.erase(copy.original))
      copy.original.erase();
}

} // namespace mlir::tfx::promote
