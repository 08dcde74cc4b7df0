// What the files of this folder share.

#ifndef TFX_LIB_DIALECT_TF_RULES_H
#define TFX_LIB_DIALECT_TF_RULES_H

#include "tfx/Dialect/Queries.h"

namespace mlir::TF {

/// Whether operands of these types, and the results of `op`, obey the signature's rule on shapes.
bool shapesFit(Operation *op, TypeRange operands, const OpSignature &signature);

/// Whether `op` may read a `value` through a `handle` of these types.
bool fitsHandle(Type value, Type handle);

/// What a constant of `value` folds to, if it runs where `op` does.
Attribute placeLike(Operation *op, ElementsAttr value);

} // namespace mlir::TF

#endif // TFX_LIB_DIALECT_TF_RULES_H
