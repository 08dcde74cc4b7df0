#ifndef TFX_LIB_TRANSFORMS_FUNCTIONAL_ENTRYNAMES_H
#define TFX_LIB_TRANSFORMS_FUNCTIONAL_ENTRYNAMES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::tfx {

/// `name` without the commas and colons that structure the lists of `tf.entry_function`.
std::string toEntryName(StringRef name);

/// Sets `tf.entry_function`, with no control outputs.
void setEntryNames(func::FuncOp function, ArrayRef<std::string> inputs,
                   ArrayRef<std::string> outputs);

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_FUNCTIONAL_ENTRYNAMES_H
