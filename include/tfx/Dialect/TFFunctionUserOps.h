#ifndef TFX_DIALECT_TFFUNCTIONUSEROPS_H
#define TFX_DIALECT_TFFUNCTIONUSEROPS_H

#include "tfx/Dialect/TF.h"

#define GET_OP_CLASSES
#include "tfx/Dialect/TFFunctionUserOps.op.h.inc"

#endif // TFX_DIALECT_TFFUNCTIONUSEROPS_H
