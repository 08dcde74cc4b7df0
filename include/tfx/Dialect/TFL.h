#ifndef TFX_DIALECT_TFL_H
#define TFX_DIALECT_TFL_H

#include "tfx/Dialect/Interfaces.h"
#include "tfx/Dialect/TFType.h"

#include "tfx/Dialect/TFL.dialect.h.inc"
#define GET_OP_CLASSES
#include "tfx/Dialect/TFL.op.h.inc"

#endif // TFX_DIALECT_TFL_H
