#include "tfx/Dialect/TFAddedOps.h"

#include "Dialect/OpModel.h"
#include "UsersOps.h"

#define GET_OP_CLASSES
#include "tfx/Dialect/TFAddedOps.op.cpp.inc"

void mlir::TF::addUsersOps(TFDialect *dialect) {
  tfx::addOps<
#define GET_OP_LIST
#include "tfx/Dialect/TFAddedOps.op.cpp.inc"
      >(dialect);
}
