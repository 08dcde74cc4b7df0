#ifndef TFX_LIB_CONVERSION_TFTOLINALG_BACKEND_H
#define TFX_LIB_CONVERSION_TFTOLINALG_BACKEND_H

#include "tfx/Rewrite/BackEnd.h"

namespace mlir::tfx::lowering {

/// That of td/Lowering/BackEnd.td.
const BackEnd &getBackEnd();

} // namespace mlir::tfx::lowering

#endif // TFX_LIB_CONVERSION_TFTOLINALG_BACKEND_H
