#ifndef TFX_DIALECT_DIALECTS_H
#define TFX_DIALECT_DIALECTS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::tfx {

/// Registers TensorFlow's dialects, and `func`, `arith` and `cf`.
void registerDialects(DialectRegistry &registry);

} // namespace mlir::tfx

#endif // TFX_DIALECT_DIALECTS_H
