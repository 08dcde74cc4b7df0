#ifndef TFX_DIALECT_DIALECTS_H
#define TFX_DIALECT_DIALECTS_H

#include "llvm/ADT/StringRef.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::tfx {

/// Registers TensorFlow's dialects, and `tfx`, `func`, `arith` and `cf`.
void registerDialects(DialectRegistry &registry);

/// Lets a context with `registry` read `file` also if that is bytecode of an earlier version. Call
/// it after `registerDialects`, and before each file is read.
void registerBytecodeMigration(DialectRegistry &registry, llvm::StringRef file);

} // namespace mlir::tfx

#endif // TFX_DIALECT_DIALECTS_H
