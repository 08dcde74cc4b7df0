#ifndef TFX_LIB_DIALECT_TF_USERSOPS_H
#define TFX_LIB_DIALECT_TF_USERSOPS_H

#include "tfx/Dialect/TF.h"

namespace mlir::TF {

/// Registers the ops of AddedOps.txt. Its callers do not see them, and so are not rebuilt for one.
void addUsersOps(TFDialect *dialect);

} // namespace mlir::TF

#endif // TFX_LIB_DIALECT_TF_USERSOPS_H
