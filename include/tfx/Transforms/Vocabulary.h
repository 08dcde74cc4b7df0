// All that the C++ behind a user's own word needs of lib/Rewrite.

#ifndef TFX_TRANSFORMS_VOCABULARY_H
#define TFX_TRANSFORMS_VOCABULARY_H

#include "tfx/Rewrite/Vocabulary.h"

#endif // TFX_TRANSFORMS_VOCABULARY_H
