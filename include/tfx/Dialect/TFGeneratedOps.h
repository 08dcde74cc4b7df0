#ifndef TFX_DIALECT_TFGENERATEDOPS_H
#define TFX_DIALECT_TFGENERATEDOPS_H

#include "tfx/Dialect/TF.h"

#define GET_OP_CLASSES
#include "tfx/Dialect/TFGeneratedOps.op.h.inc"

#endif // TFX_DIALECT_TFGENERATEDOPS_H
