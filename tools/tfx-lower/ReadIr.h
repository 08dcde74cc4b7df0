#ifndef TFX_TOOLS_TFX_LOWER_READIR_H
#define TFX_TOOLS_TFX_LOWER_READIR_H

#include "load-model/LoadModel.h"

namespace mlir::tfx {

/// Like `loadModel`, for a file of IR. `simplify` runs only on a SavedModel.
LogicalResult loadIr(const ModelFlags &flags, Pipeline simplify, MLIRContext &context,
                     LoadedModel &model);

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_LOWER_READIR_H
