#include "EntryNames.h"

#include "tfx/Dialect/TFSavedModel.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

std::string toEntryName(StringRef name) {
  std::string plain = name.str();
  std::ranges::replace_if(plain, [](char c) { return c == ',' || c == ':'; }, '_');
  return plain;
}

void setEntryNames(func::FuncOp function, ArrayRef<std::string> inputs,
                   ArrayRef<std::string> outputs) {
  Builder builder(function);
  auto list = [&](StringRef key, ArrayRef<std::string> names) {
    return builder.getNamedAttr(key, builder.getStringAttr(llvm::join(names, ",")));
  };
  function->setAttr(tf_saved_model::kEntryFunction,
                    builder.getDictionaryAttr({list("control_outputs", {}), list("inputs", inputs),
                                               list("outputs", outputs)}));
}

} // namespace mlir::tfx
