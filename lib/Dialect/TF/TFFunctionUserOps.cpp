#include "tfx/Dialect/TFFunctionUserOps.h"

#include "Dialect/OpModel.h"

#define GET_OP_CLASSES
#include "tfx/Dialect/TFFunctionUserOps.op.cpp.inc"

void mlir::TF::TFDialect::addFunctionUserOps() {
  tfx::addOps<
#define GET_OP_LIST
#include "tfx/Dialect/TFFunctionUserOps.op.cpp.inc"
      >(this);
}
