#ifndef TFX_DIALECT_TFADDEDOPS_H
#define TFX_DIALECT_TFADDEDOPS_H

#include "tfx/Dialect/TF.h"

#define GET_OP_CLASSES
#include "tfx/Dialect/TFAddedOps.op.h.inc"

#endif // TFX_DIALECT_TFADDEDOPS_H
