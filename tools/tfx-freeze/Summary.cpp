#include "Freeze.h"
#include "tfx/Conversion/Nodes.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Graph/GraphDef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::tfx {

using namespace tf_saved_model;

static func::FuncOp findSignature(ModuleOp module) {
  return *llvm::find_if(module.getOps<func::FuncOp>(), [](func::FuncOp function) {
    return isExported(function) && !function->hasAttr(kInitializerType);
  });
}

static std::string getKey(DictionaryAttr attrs) {
  return cast<StringAttr>(attrs.getAs<ArrayAttr>(kIndexPath)[0]).str();
}

Summary::Summary(ModuleOp module) {
  func::FuncOp function = findSignature(module);
  signature = cast<StringAttr>(getExportedNames(function)[0]).str();
  SmallVector<StringRef> names = getEntryNames(function, "inputs");
  for (unsigned index = 0; index < function.getNumArguments(); ++index)
    if (function.getArgAttr(index, kIndexPath))
      inputs.push_back({getKey(function.getArgAttrDict(index)), names[index].str(), "", {}});
  names = getEntryNames(function, "outputs");
  for (unsigned index = 0; index < function.getNumResults(); ++index)
    outputs.push_back({getKey(function.getResultAttrDict(index)), names[index].str(), "", {}});

  for (auto tensor : module.getOps<GlobalTensorOp>())
    if (ElementsAttr value = tensor.getValueAttr())
      frozen[tensor.getSymNameAttr()] =
          value.getNumElements() * tf_type::getElementBytes(value.getElementType());
  for (auto asset : module.getOps<AssetOp>())
    assets.push_back(asset.getFilename().str());
}

void Summary::update(ModuleOp module) {
  func::FuncOp function = findSignature(module);
  for (auto [port, type] : llvm::zip(inputs, function.getArgumentTypes()))
    port.type = cast<TensorType>(type);
  for (auto [port, type] : llvm::zip(outputs, function.getResultTypes()))
    port.type = cast<TensorType>(type);

  for (auto tensor : module.getOps<GlobalTensorOp>()) {
    frozen.erase(tensor.getSymNameAttr());
    kept.push_back(tensor.getSymName().str());
  }
  // A function can make a variable for itself, which no pass sees as the model's.
  module.walk([&](Operation *op) {
    if (llvm::is_contained({"tf.VarHandleOp", "tf.Variable", "tf.VariableV2"},
                           op->getName().getStringRef()))
      kept.emplace_back(getNodeName(op->getLoc()));
  });
  if (!getInitializers(module, SymbolTable(module)).empty())
    init = "the session initializers";
}

void Summary::print(raw_ostream &os) const {
  auto printPort = [&](StringRef role, const ModelPort &port) {
    os << role << port.key << ": " << (port.frozen.empty() ? "" : "tensor " + port.frozen + ", ")
       << describeTensor(port.type) << '\n';
  };
  for (const ModelPort &port : inputs)
    printPort("input   ", port);
  for (const ModelPort &port : outputs)
    printPort("output  ", port);
  uint64_t bytes = llvm::sum_of(llvm::make_second_range(frozen), uint64_t{0});
  os << llvm::formatv("frozen  {0} variable{1}, {2:N} bytes\n", frozen.size(),
                      frozen.size() == 1 ? "" : "s", bytes);
  for (const std::string &name : kept)
    os << "kept    " << name << '\n';
  for (const std::string &path : assets)
    os << "asset   " << path << '\n';
  os << "init    " << (init.empty() ? "not needed" : "run " + init + " once, before the first call")
     << '\n';
}

} // namespace mlir::tfx
