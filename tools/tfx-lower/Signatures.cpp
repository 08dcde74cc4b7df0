#include "Signatures.h"

#include "load-model/Json.h"
#include "tfx/Transforms/Interface.h"

namespace mlir::tfx {

namespace json = llvm::json;

constexpr StringRef kVariable = "tf.resource_name";

static LoweredPort readPort(size_t position, Type type, DictionaryAttr described) {
  NamedAttrList attrs(described);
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

std::vector<LoweredSignature> readSignatures(ModuleOp module) {
  std::vector<LoweredSignature> signatures;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.isPublic())
      continue;
    if (!signatures.empty() && function.getNumResults() != 0 &&
        function.getResultAttr(0, kVariable) &&
        function.getSymName().starts_with(signatures.back().name + "_initial_state")) {
      signatures.back().initialState = function.getSymName();
      signatures.back().takesSeed = function.getNumArguments() != 0;
      continue;
    }
    LoweredSignature &signature =
        signatures.emplace_back(LoweredSignature{function.getSymName().str()});
    for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
      signature.results.push_back(readPort(index, type, function.getResultAttrDict(index)));
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
      LoweredPort &port =
          signature.arguments.emplace_back(readPort(index, type, function.getArgAttrDict(index)));
      if (port.partner >= signature.results.size())
        port.partner.reset();
      if (!port.partner)
        continue;
      LoweredPort &next = signature.results[*port.partner];
      next.key = port.key;
      next.isVariable = true;
      next.partner = index;
    }
  }
  return signatures;
}

void updateShapes(ModuleOp lowered, MutableArrayRef<LoweredSignature> signatures) {
  SymbolTable symbols(lowered);
  for (LoweredSignature &signature : signatures)
    for (auto [port, type] : llvm::zip(
             signature.results, symbols.lookup<func::FuncOp>(signature.name).getResultTypes()))
      if (auto tensor = dyn_cast<RankedTensorType>(type))
        port.type = tensor.clone(port.type.getElementType());
}

json::Object LoweredSignature::describe() const {
  json::Array inputs;
  json::Array outputs;
  json::Array state;
  for (auto [ports, plain] : {std::pair(&arguments, &inputs), {&results, &outputs}}) {
    for (auto [position, port] : llvm::enumerate(*ports)) {
      json::Object entry = describeType(port);
      entry.erase("optional");
      if (!port.isVariable) {
        entry["key"] = toJson(port.key);
        entry["position"] = position;
        plain->push_back(std::move(entry));
      } else if (ports == &arguments) {
        entry["variable"] = toJson(port.key);
        entry["argument"] = position;
        entry["result"] = port.partner;
        state.push_back(std::move(entry));
      }
    }
  }
  return json::Object{{"signature", toJson(name)},
                      {"inputs", std::move(inputs)},
                      {"outputs", std::move(outputs)},
                      {"state", std::move(state)},
                      {"initial_state", toJsonOrNull(initialState)},
                      {"takes_seed", takesSeed}};
}

} // namespace mlir::tfx
