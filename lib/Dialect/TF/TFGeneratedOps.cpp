#include "tfx/Dialect/TFGeneratedOps.h"

#include "Dialect/OpModel.h"
#include "UsersOps.h"

#define GET_OP_CLASSES
#include "tfx/Dialect/TFGeneratedOps.op.cpp.inc"

void mlir::TF::TFDialect::addGeneratedOps() {
  tfx::addOps<
#define GET_OP_LIST
#include "tfx/Dialect/TFGeneratedOps.op.cpp.inc"
      >(this);
  addUsersOps(this);
}
