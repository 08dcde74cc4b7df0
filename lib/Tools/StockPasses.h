#ifndef TFX_LIB_TOOLS_STOCKPASSES_H
#define TFX_LIB_TOOLS_STOCKPASSES_H

namespace mlir::tfx {

/// Like `registerTransformsPasses`, with stand-ins for the two passes that would break our IR.
void registerStockPasses();

} // namespace mlir::tfx

#endif // TFX_LIB_TOOLS_STOCKPASSES_H
