#ifndef TFX_LIB_TRANSFORMS_FREEZE_VALUESOURCES_H
#define TFX_LIB_TRANSFORMS_FREEZE_VALUESOURCES_H

#include "tfx/Dialect/TFSavedModel.h"

namespace mlir::tfx {

/// Where the values of a module come from, through calls, branches, loops and copies. It follows no
/// TF1 control flow, since a constant in the place of such a value would be outside its frame.
class ValueSources {
public:
  explicit ValueSources(ModuleOp module);

  /// The result or the entry's argument that `value` always is, or null.
  Value find(Value value) const;

  /// The global tensor or asset that `value` always stands for, or null.
  Operation *findBound(Value value) const;

private:
  /// The values that `value` may be, which are passed on from no others.
  SmallVector<Value> findAll(Value value) const;

  SymbolTable symbols;
  DenseMap<Value, SmallVector<Value, 1>> sources;
  /// The functions that an op calls with arguments that it does not show.
  DenseSet<Operation *> opaque;
};

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_FREEZE_VALUESOURCES_H
