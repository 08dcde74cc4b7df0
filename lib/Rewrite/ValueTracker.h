#ifndef TFX_LIB_REWRITE_VALUETRACKER_H
#define TFX_LIB_REWRITE_VALUETRACKER_H

#include "tfx/Dialect/KnownValues.h"

namespace mlir::tfx {

/// What is known about values through their chains of copies. Each link is followed once.
class ValueTracker {
public:
  ValueTracker();

  /// The subtype of the handle or of what it copies; or null.
  TensorType findSubtype(Value handle);
  /// The subtype, or else an unranked type with the elements that `user` implies; or null.
  TensorType findVariableType(Value handle, Operation *user);
  /// Like the above, for any user of the handle or of what it copies.
  TensorType findVariableType(Value handle);

  DenseIntElementsAttr findIntegers(Value value);
  bool areDistinct(Value indices);

  /// Call it before a value is erased.
  void forget(Value value);

private:
  DenseMap<Value, TensorType> subtypes;
  DenseMap<Value, TensorType> typesFromUsers;
  TF::KnownValues integers;
  DenseMap<Value, bool> comesFromUnique;
  DenseMap<Attribute, bool> distinctConstants;
};

/// The operands and results of `op` that have the element type of its variables.
SmallVector<Value> getVariableTypedValues(Operation *op);

} // namespace mlir::tfx

#endif // TFX_LIB_REWRITE_VALUETRACKER_H
