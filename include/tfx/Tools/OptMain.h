#ifndef TFX_TOOLS_OPTMAIN_H
#define TFX_TOOLS_OPTMAIN_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::tfx {

/// All of `tfx-opt`. A tool of your own registers its dialects in `registry`, and its passes,
/// decompositions and graph passes, and then returns this.
int optMain(int argc, char **argv, DialectRegistry &registry);

} // namespace mlir::tfx

#endif // TFX_TOOLS_OPTMAIN_H
