// What `--json` and the plan of a check say alike.

#ifndef TFX_DRIVER_JSON_H
#define TFX_DRIVER_JSON_H

#include "tfx/Driver/Lower.h"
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

/// Its keys and variables, each with its position.
llvm::json::Object describeFunction(const LoweredFunction &function);

} // namespace mlir::tfx

#endif // TFX_DRIVER_JSON_H
