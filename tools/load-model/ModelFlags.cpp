#include "ModelFlags.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

using llvm::createStringError;

static std::vector<std::string> getNames(const cl::list<std::string> &list) {
  std::vector<std::string> names(list.begin(), list.end());
  std::erase(names, "");
  return names;
}

static bool isShape(StringRef text) {
  int64_t elements = 1;
  return text.empty() || llvm::all_of(llvm::split(text, 'x'), [&](StringRef size) {
           int64_t number = 0;
           return size == "?" || size == "-1" ||
                  (!size.getAsInteger(10, number) && number >= 0 &&
                   !llvm::MulOverflow(elements, number, elements));
         });
}

/// What the user meant by `(None, 224, 3)` and the like, or else an example.
static std::string suggestShape(StringRef text) {
  SmallVector<StringRef> sizes;
  llvm::SplitString(text, sizes, "xX*,;: ()[]");
  std::ranges::replace(sizes, "None", "?");
  std::string shape = llvm::join(sizes, "x");
  return !shape.empty() && isShape(shape) ? shape : "1x224x224x3";
}

llvm::Error ModelFlags::readOptions(SavedModelOptions &options) const {
  options.tags.assign(tags.begin(), tags.end());
  options.signatures = getNames(signatures);
  options.inputs = getNames(inputs);
  options.outputs = getNames(outputs);
  options.allowsInnerNames = true;
  options.allowsWholeGraph = listNodes;
  options.dropsAssertGuards = dropAsserts;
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
    if (key.empty() || !text.contains('=') || !isShape(shape))
      return createStringError("--input-shape: '" + text + "' is not like " +
                               (key.empty() ? "x" : key) + "=" + suggestShape(shape));
    key.consume_back(":0");
    pairs.emplace_back(key, shape);
  }
  return pairs;
}

} // namespace mlir::tfx
