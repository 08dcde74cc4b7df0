#ifndef TFX_LIB_TRANSFORMS_FREEZE_VOCABULARIES_H
#define TFX_LIB_TRANSFORMS_FREEZE_VOCABULARIES_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

namespace mlir::tfx {

/// The keys and the values that an InitializeTableFromTextFile op gives a table of these types.
llvm::Expected<std::array<DenseElementsAttr, 2>> parseVocabulary(StringRef text, Operation *op,
                                                                 Type keyType, Type valueType);

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_FREEZE_VOCABULARIES_H
