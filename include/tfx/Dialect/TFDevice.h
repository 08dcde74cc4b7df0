#ifndef TFX_DIALECT_TFDEVICE_H
#define TFX_DIALECT_TFDEVICE_H

#include "tfx/Dialect/Interfaces.h"
#include "tfx/Dialect/TFType.h"

#include "tfx/Dialect/TFDevice.dialect.h.inc"
#define GET_OP_CLASSES
#include "tfx/Dialect/TFDevice.op.h.inc"

#endif // TFX_DIALECT_TFDEVICE_H
