#include "Summary.h"

#include "tfx/Conversion/EntryNames.h"
#include "tfx/Graph/GraphDef.h"

namespace mlir::tfx {

constexpr StringRef kVariable = "tf.resource_name";

static void describe(func::FuncOp function, raw_ostream &os) {
  os << "function " << function.getSymName();
  if (function.getNumResults() != 0 && function.getResultAttr(0, kVariable)) {
    os << ", which gives the variables for the first call\n";
    return;
  }
  os << '\n';
  EntryNames names(function);
  auto print = [&](StringRef role, size_t index, StringRef name, Type type) {
    os << "  " << role << ' ' << index << "  " << name << ": "
       << describeTensor(cast<TensorType>(type));
  };
  DenseMap<int64_t, std::pair<size_t, StringRef>> fedBack;
  for (auto [index, name, type] : llvm::enumerate(names.inputs, function.getArgumentTypes())) {
    auto variable = function.getArgAttrOfType<StringAttr>(index, kVariable);
    auto result = function.getArgAttrOfType<IntegerAttr>(index, "tf.aliasing_output");
    print("argument", index, variable ? variable.getValue() : StringRef(name), type);
    os << (result ? ", state" : variable ? ", variable" : "") << '\n';
    if (result)
      fedBack[result.getInt()] = {index, variable};
  }
  for (auto [index, name, type] : llvm::enumerate(names.outputs, function.getResultTypes())) {
    auto state = fedBack.find(static_cast<int64_t>(index));
    print("result  ", index, state == fedBack.end() ? StringRef(name) : state->second.second, type);
    if (state != fedBack.end())
      os << ", the next call's argument " << state->second.first;
    os << '\n';
  }
}

std::string describeFunctions(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream os(text);
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic())
      describe(function, os);
  return text;
}

} // namespace mlir::tfx
