// A function of the library becomes a FunctionDef.

#include "Export.h"
#include "tfx/Dialect/TFSavedModel.h"

namespace mlir::tfx::graph {

using Node = ExportedNode;

Error exportPrefixed(Converter &converter, DictionaryAttr attrs, AttrEntries &entries,
                     StringRef skipped) {
  NamedAttrList list(attrs);
  for (StringRef name : {StringRef(kStateful), StringRef(kGradient), StringRef(kUniqueId),
                         StringRef(tf_saved_model::kEntryFunction), skipped})
    list.erase(name);
  return converter.exportAttrs(list.getAttrs(), "tf.", entries);
}

Error exportSignature(ExportState &state, func::FuncOp function, proto::OpDef &signature) {
  signature.set_name(function.getSymName().str());
  signature.set_is_stateful(function->hasAttr(kStateful));
  auto add = [&](Args &args, llvm::StringSet<> &names, Type type, DictionaryAttr attrs,
                 std::string fallback) -> Error {
    proto::OpDef::Arg &arg = *args.Add();
    auto name = attrs ? attrs.getAs<StringAttr>(TFXDialect::kName) : nullptr;
    arg.set_name(name ? name.str() : std::move(fallback));
    while (!names.insert(arg.name()).second)
      arg.mutable_name()->push_back('_');
    Expected<proto::DataType> dtype = state.converter.exportType(type);
    if (!dtype)
      return dtype.takeError();
    arg.set_type(withoutRef(*dtype));
    return mergeExtra(attrs ? attrs.get(TFXDialect::kExtra) : nullptr, arg);
  };
  llvm::StringSet<> inputs;
  llvm::StringSet<> outputs;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (Error failure = add(*signature.mutable_input_arg(), inputs, type,
                            function.getArgAttrDict(index), "arg" + std::to_string(index)))
      return failure;
  for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
    if (Error failure = add(*signature.mutable_output_arg(), outputs, type,
                            function.getResultAttrDict(index), "output" + std::to_string(index)))
      return failure;
  return mergeExtra(function->getAttr(TFXDialect::kExtra), signature);
}

static Error exportFunctionAttrs(ExportState &state, func::FuncOp function,
                                 proto::FunctionDef &def) {
  for (unsigned index = 0; index < function.getNumArguments(); ++index) {
    proto::FunctionDef::ArgAttrsEntry attrs;
    attrs.set_key(index);
    if (Error failure = exportPrefixed(state.converter, function.getArgAttrDict(index),
                                       *attrs.mutable_value()->mutable_attr()))
      return failure;
    if (Error failure = state.converter.exportHandleData(function.getArgumentTypes()[index],
                                                         *attrs.mutable_value()->mutable_attr()))
      return failure;
    if (Type type = function.getArgumentTypes()[index]; !tf_type::isHandle(type))
      writeOutputShapes(state.converter, type, *attrs.mutable_value()->mutable_attr());
    if (!attrs.value().attr().empty())
      def.mutable_arg_attr()->Add(std::move(attrs));
    if (auto id = function.getArgAttrOfType<IntegerAttr>(index, kUniqueId)) {
      auto &pair = *def.add_resource_arg_unique_id();
      pair.set_key(index);
      pair.set_value(id.getValue().getLimitedValue());
    }
  }
  return exportPrefixed(state.converter, function->getDiscardableAttrDictionary(),
                        *def.mutable_attr());
}

LogicalResult exportFunction(ExportState &state, func::FuncOp function, proto::FunctionDef &def) {
  proto::OpDef &signature = *def.mutable_signature() = state.library[function.getSymName()].def;
  BodyExporter body(state, /*isLibrary=*/true);
  for (auto [argument, arg] : llvm::zip(function.getArguments(), signature.input_arg()))
    body.bind(argument, body.addBareNode(arg.name(), Node::Interface));
  if (failed(body.exportBlock(function.front())) ||
      failed(checkExport(exportFunctionAttrs(state, function, def), function)))
    return failure();
  body.finish();

  for (auto [argument, arg] : llvm::zip(function.getArguments(), *signature.mutable_input_arg()))
    arg.set_name(body.spell(body.getOutput(argument)));
  for (auto [result, arg] :
       llvm::zip(function.front().back().getOperands(), signature.output_arg())) {
    auto &pair = *def.add_ret();
    pair.set_key(arg.name());
    pair.set_value(body.spell(body.getOutput(result)));
  }
  auto names = function->getAttrOfType<ArrayAttr>(TFXDialect::kControlNames);
  SetVector<Node *> effects(llvm::from_range, body.getPendingEffects());
  for (auto [index, node] : llvm::enumerate(effects)) {
    auto name =
        names && names.size() == effects.size() ? dyn_cast<StringAttr>(names[index]) : nullptr;
    auto &pair = *def.add_control_ret();
    pair.set_key(name ? name.str() : node->def.name());
    pair.set_value(node->def.name());
    signature.add_control_output(pair.key());
    // In functional form the ops say so, not the function.
    if (node->origin && node->origin->getParentOp() == function)
      signature.set_is_stateful(true);
  }
  Origins::Function *origin =
      state.origins ? &state.origins->library[function.getSymName()] : nullptr;
  if (origin)
    origin->op = function;
  body.moveNodes(*def.mutable_node_def(), origin);
  return success();
}

} // namespace mlir::tfx::graph
