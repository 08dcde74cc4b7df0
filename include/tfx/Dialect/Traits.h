// The traits of td/Dialect/TF/Traits.td, which ops outside ODS have too.

#ifndef TFX_DIALECT_TRAITS_H
#define TFX_DIALECT_TRAITS_H

#include "mlir/IR/Operation.h"

namespace mlir::TF {

namespace trait {
#define GET_Trait_DECL
#include "tfx/Dialect/TF/Traits.h.inc"
} // namespace trait

bool hasTrait(Operation *op, trait::Trait wanted);

} // namespace mlir::TF

#endif // TFX_DIALECT_TRAITS_H
