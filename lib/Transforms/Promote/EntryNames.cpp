#include "EntryNames.h"

#include "tfx/Conversion/Nodes.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

EntryNames::EntryNames(func::FuncOp function)
    : inputs(llvm::to_vector_of<std::string>(tf_saved_model::getEntryNames(function, "inputs"))),
      outputs(llvm::to_vector_of<std::string>(tf_saved_model::getEntryNames(function, "outputs"))) {
  for (StringRef tensor : llvm::concat<std::string>(inputs, outputs))
    taken.try_emplace(tensor.split(':').first);
}

std::string EntryNames::claim(const Twine &wish) {
  std::string stem = makeNodeName(wish.str(), /*isInternal=*/false);
  std::string name = stem;
  while (!taken.try_emplace(name).second)
    name = stem + "_" + std::to_string(++taken[stem]);
  return name;
}

void EntryNames::setOn(func::FuncOp function) const {
  Builder builder(function);
  auto list = [&](StringRef key, ArrayRef<std::string> names) {
    return builder.getNamedAttr(key, builder.getStringAttr(llvm::join(names, ",")));
  };
  function->setAttr(tf_saved_model::kEntryFunction,
                    builder.getDictionaryAttr({list("control_outputs", {}), list("inputs", inputs),
                                               list("outputs", outputs)}));
}

} // namespace mlir::tfx
