// The parts of `--json` that the drivers have in common.

#ifndef TFX_TOOLS_LOAD_MODEL_JSON_H
#define TFX_TOOLS_LOAD_MODEL_JSON_H

#include "tfx/SavedModel/FrozenModel.h"
#include "llvm/Support/JSON.h"

namespace mlir::tfx {

/// A path need not be UTF-8, but JSON must.
inline llvm::json::Value toJson(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}
inline llvm::json::Value toJsonOrNull(StringRef text) {
  return text.empty() ? nullptr : toJson(text);
}
llvm::json::Array toJsonArray(const auto &texts) {
  return llvm::json::Array(llvm::map_range(texts, toJson));
}

/// Its `dtype`, its `shape`, and whether it is `optional`.
llvm::json::Object describeType(const ModelPort &port);

/// An entry for each key, with its `key`, its `tensor` and its type.
llvm::json::Array describePorts(ArrayRef<ModelPort> ports);

/// Adds to `summary` which weights were taken, which inputs became constants, and what `--check`
/// found.
void describeSource(const ModelFiles &files, const ImportedModel &model,
                    const llvm::json::Object &check, llvm::json::Object &summary);

/// To standard output, unless the result goes there.
void printJsonSummary(llvm::json::Object summary, StringRef resultPath);

} // namespace mlir::tfx

#endif // TFX_TOOLS_LOAD_MODEL_JSON_H
