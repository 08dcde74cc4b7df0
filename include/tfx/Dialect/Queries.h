// Small questions about any op, which dialects, analyses and passes all ask.

#ifndef TFX_DIALECT_QUERIES_H
#define TFX_DIALECT_QUERIES_H

#include "tfx/Dialect/TFSignatures.h"

namespace mlir::TF {

/// The `shared_name` for which TensorFlow makes a new resource each time that the op runs.
inline constexpr llvm::StringLiteral kAnonymous = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

/// Null for an op of another dialect too.
inline const OpSignature *findSignatureOf(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return name.consume_front("tf.") ? findOpSignature(name) : nullptr;
}

inline bool isSet(Operation *op, StringRef flag) {
  auto value = op->getAttrOfType<BoolAttr>(flag);
  return value && value.getValue();
}

inline bool isSeeded(Operation *op) {
  for (StringRef name : {"seed", "seed2"})
    if (auto seed = op->getAttrOfType<IntegerAttr>(name); seed && !seed.getValue().isZero())
      return true;
  return false;
}

/// Whether `test` holds for `root` or an op in it.
inline bool containsOp(Operation *root, function_ref<bool(Operation *)> test) {
  return root->walk([&](Operation *op) { return WalkResult(failure(test(op))); }).wasInterrupted();
}

} // namespace mlir::TF

#endif // TFX_DIALECT_QUERIES_H
