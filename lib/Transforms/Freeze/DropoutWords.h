// The C++ behind td/Dropout.td, which says what each means.

#ifndef TFX_LIB_TRANSFORMS_FREEZE_DROPOUTWORDS_H
#define TFX_LIB_TRANSFORMS_FREEZE_DROPOUTWORDS_H

#include "mlir/IR/Builders.h"

namespace mlir::tfx::dropout {

bool isNoiseFor(Value noise, Value x);
bool isFillerFor(Value filler, Value x);
Value unscaled(OpBuilder &builder, Location loc, Value x, Value like);

} // namespace mlir::tfx::dropout

#endif // TFX_LIB_TRANSFORMS_FREEZE_DROPOUTWORDS_H
