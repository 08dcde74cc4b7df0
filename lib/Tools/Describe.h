#ifndef TFX_LIB_TOOLS_DESCRIBE_H
#define TFX_LIB_TOOLS_DESCRIBE_H

#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/Error.h"

namespace mlir::tfx {

/// `--describe`: prints a `.td` file with the skeleton of a pattern for the op, after comments with
/// its signature and the patterns that it has.
llvm::Error describeOp(StringRef name, const DialectRegistry &registry, raw_ostream &os);

} // namespace mlir::tfx

#endif // TFX_LIB_TOOLS_DESCRIBE_H
