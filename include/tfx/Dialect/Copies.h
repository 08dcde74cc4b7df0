#ifndef TFX_DIALECT_COPIES_H
#define TFX_DIALECT_COPIES_H

#include "mlir/IR/Value.h"

namespace mlir::TF {

/// The operand that `value` repeats, if it is a result of an Identity, an IdentityN or a Cast that
/// changes only what the type says; or null. To read a TF1 reference is not to copy it.
Value getCopiedValue(Value value);

/// The value at the start of the chain of copies that ends in `value`.
inline Value lookThroughCopies(Value value) {
  while (Value source = getCopiedValue(value))
    value = source;
  return value;
}

} // namespace mlir::TF

#endif // TFX_DIALECT_COPIES_H
