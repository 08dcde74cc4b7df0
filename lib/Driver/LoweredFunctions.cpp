#include "Lowering.h"
#include "tfx/Transforms/Interface.h"

namespace mlir::tfx {

constexpr StringRef kVariable = "tf.resource_name";

static LoweredPort readPort(size_t position, Type type, DictionaryAttr own) {
  NamedAttrList attrs(own);
  auto name = dyn_cast_or_null<StringAttr>(attrs.get(attrs.get(kAbiName) ? kAbiName : kVariable));
  LoweredPort port;
  port.tensor = std::to_string(position);
  port.key = name ? name.str() : "#" + port.tensor;
  port.type = isa<TensorType>(type) ? cast<TensorType>(type) : RankedTensorType::get({}, type);
  if (auto result = dyn_cast_or_null<IntegerAttr>(attrs.get("tf.aliasing_output")))
    port.partner = result.getInt();
  port.isVariable = port.partner || attrs.get(kVariable);
  return port;
}

std::vector<LoweredFunction> readFunctions(ModuleOp module) {
  std::vector<LoweredFunction> functions;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.isPublic())
      continue;
    if (!functions.empty() && function.getNumResults() != 0 &&
        function.getResultAttr(0, kVariable) &&
        function.getSymName().starts_with(functions.back().name + "_initial_state")) {
      functions.back().initialState = function.getSymName();
      functions.back().takesSeed = function.getNumArguments() != 0;
      continue;
    }
    LoweredFunction &described =
        functions.emplace_back(LoweredFunction{function.getSymName().str()});
    for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
      described.results.push_back(readPort(index, type, function.getResultAttrDict(index)));
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
      LoweredPort &port =
          described.arguments.emplace_back(readPort(index, type, function.getArgAttrDict(index)));
      if (port.partner >= described.results.size())
        port.partner.reset();
      if (!port.partner)
        continue;
      LoweredPort &next = described.results[*port.partner];
      next.key = port.key;
      next.isVariable = true;
      next.partner = index;
    }
  }
  return functions;
}

void updateShapes(ModuleOp lowered, MutableArrayRef<LoweredFunction> functions) {
  SymbolTable symbols(lowered);
  for (LoweredFunction &described : functions)
    for (auto [port, type] : llvm::zip(
             described.results, symbols.lookup<func::FuncOp>(described.name).getResultTypes()))
      if (auto tensor = dyn_cast<RankedTensorType>(type))
        port.type = tensor.clone(port.type.getElementType());
}

} // namespace mlir::tfx
