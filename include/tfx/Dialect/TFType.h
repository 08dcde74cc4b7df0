#ifndef TFX_DIALECT_TFTYPE_H
#define TFX_DIALECT_TFTYPE_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "tfx/Dialect/TFX.h"

#include "tfx/Dialect/TFType.dialect.h.inc"
#include "tfx/Dialect/TFType.type-interface.h.inc"
#define GET_TYPEDEF_CLASSES
#include "tfx/Dialect/TFType.typedef.h.inc"
#define GET_ATTRDEF_CLASSES
#include "tfx/Dialect/TFType.attrdef.h.inc"

namespace mlir::tf_type {

/// Whether `type` is a tensor of resource handles.
bool isHandle(Type type);

/// Whether `type` is a mutable TF1 tensor.
bool isRef(Type type);

/// The type of the variable behind a handle, or null if the handle's type does not say.
TensorType getHandleSubtype(Type type);

/// The element type of a tensor without reference or subtypes: what TensorFlow calls its dtype.
Type getPlainElementType(Type type);

/// The DataType number of a tensor's dtype, or 0 if TensorFlow has none for it.
unsigned getDtypeNumber(Type type);

/// Whether `type` is a tensor whose dtype has its bit set in `dtypes`; with none set, of any dtype.
bool isTensorOf(Type type, uint64_t dtypes = 0);

/// The bytes that TensorFlow stores one element in, or 0 if the size varies.
size_t getElementBytes(Type element);

/// TensorFlow's loose rule for two ends of an edge: equal dtypes, and shapes that broadcast.
bool areCompatible(Type lhs, Type rhs);

/// Whether one value could have both types: equal dtypes, and shapes that do not contradict.
bool areCastCompatible(Type lhs, Type rhs);

/// Whether `value` stands for a tensor whose content was left out of the file.
bool isElided(ElementsAttr value);

/// What a resource or a dense tensor of numbers stores, which for a splat is one element.
StringRef getRawBytes(ElementsAttr value);

/// The attribute that holds the fields of a NodeDef that MLIR has no place for.
inline constexpr llvm::StringLiteral kNodeExtra = "_tfx_extra";

/// What to tell a user whose constant `isElided`.
inline constexpr llvm::StringLiteral kElidedAdvice =
    "was elided when the module was printed; print it again without "
    "-mlir-elide-elementsattrs-if-larger";

} // namespace mlir::tf_type

#endif // TFX_DIALECT_TFTYPE_H
