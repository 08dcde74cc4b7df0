// All that a user of the decompositions needs of lib/Rewrite.

#ifndef TFX_TRANSFORMS_DECOMPOSE_H
#define TFX_TRANSFORMS_DECOMPOSE_H

#include "tfx/Rewrite/BackEnd.h"
#include "tfx/Rewrite/Catalog.h"
#include "tfx/Rewrite/Driver.h"
#include "tfx/Rewrite/Target.h"

#endif // TFX_TRANSFORMS_DECOMPOSE_H
