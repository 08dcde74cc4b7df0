#include "ModelFlags.h"

#include "tfx/Passes.h"
#include "tfx/Tools/SharedFlags.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

using llvm::createStringError;

/// What the user meant by `(None, 224, 3)` and the like, or else an example.
static std::string suggestShape(StringRef text) {
  SmallVector<StringRef> sizes;
  llvm::SplitString(text, sizes, "xX*,;: ()[]");
  std::ranges::replace(sizes, "None", "?");
  std::string shape = llvm::join(sizes, "x");
  return !shape.empty() && isInputShape(shape) ? shape : "1x224x224x3";
}

llvm::Error ModelFlags::readOptions(SavedModelOptions &options) const {
  options.tags.assign(tags.begin(), tags.end());
  options.signatures = getNames(signatures);
  options.inputs = getNames(inputs);
  options.outputs = getNames(outputs);
  options.allowsInnerNames = true;
  options.allowsWholeGraph = listNodes;
  if (dropAsserts)
    options.assertGuards = AssertGuards::Skipped;
  for (StringRef text : values) {
    auto [key, value] = text.split('=');
    if (key.empty() || key == text)
      return createStringError("--input-value: '" + text + "' is not like is_training=false");
    if (!options.inputValues.emplace(key, value).second)
      return createStringError("--input-value: '" + key + "' is given twice");
  }
  return llvm::Error::success();
}

llvm::Expected<std::vector<std::pair<std::string, std::string>>> ModelFlags::readShapes() const {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (StringRef text : shapes) {
    auto [key, shape] = text.rsplit(text.contains('=') ? '=' : ':');
    if (key == text)
      std::tie(key, shape) = std::pair("", text);
    if (key.empty() || !text.contains('=') || !isInputShape(shape))
      return createStringError("--input-shape: '" + text + "' is not like " +
                               (key.empty() ? "x" : key) + "=" + suggestShape(shape));
    key.consume_back(":0");
    pairs.emplace_back(key, shape);
  }
  return pairs;
}

} // namespace mlir::tfx
