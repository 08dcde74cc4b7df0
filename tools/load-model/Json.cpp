#include "Json.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::tfx {

namespace json = llvm::json;

json::Object describeType(const ModelPort &port) {
  json::Array sizes;
  for (int64_t size : port.type.hasRank() ? port.type.getShape() : ArrayRef<int64_t>())
    sizes.push_back(ShapedType::isDynamic(size) ? json::Value(nullptr) : size);
  return json::Object{{"dtype", StringRef(describeTensor(port.type)).split(' ').first.str()},
                      {"shape", port.type.hasRank() ? json::Value(std::move(sizes)) : nullptr},
                      {"optional", port.isOptional}};
}

json::Array describePorts(ArrayRef<ModelPort> ports) {
  json::Array all;
  for (const ModelPort &port : ports) {
    for (const std::string &key :
         llvm::concat<const std::string>(ArrayRef(port.key), port.otherKeys)) {
      json::Object entry = describeType(port);
      entry["key"] = toJson(key);
      entry["tensor"] = toJsonOrNull(port.tensor);
      all.push_back(std::move(entry));
    }
  }
  return all;
}

void describeSource(const ModelFiles &files, const ImportedModel &model, const json::Object &check,
                    json::Object &summary) {
  json::Array fixed;
  for (const auto &[key, input] : model.fixedInputs)
    fixed.push_back(
        json::Object{{"key", toJson(key)},
                     {"value", input.isDefault ? toJsonOrNull(input.value) : toJson(input.value)},
                     {"default", input.isDefault}});
  summary["graph"] = toJson(files.graph);
  summary["version"] = toJsonOrNull(files.version);
  summary["checkpoint"] = toJsonOrNull(files.checkpoint);
  summary["later_checkpoint"] = toJsonOrNull(files.laterCheckpoint);
  summary["fixed"] = std::move(fixed);
  summary["check"] = check.empty() ? nullptr : json::Value(json::Object(check));
}

void printJsonSummary(json::Object summary, StringRef resultPath) {
  raw_ostream &os = resultPath == "-" || resultPath == "/dev/stdout" ? llvm::errs() : llvm::outs();
  os << llvm::formatv("{0:2}\n", json::Value(std::move(summary)));
}

} // namespace mlir::tfx
