// Freezing has three steps. Planning finds the specialisations and the problems, and changes
// nothing. Each specialisation is then built as a detached copy. Only then does the module change.

#ifndef TFX_LIB_TRANSFORMS_FREEZE_FREEZE_H
#define TFX_LIB_TRANSFORMS_FREEZE_FREEZE_H

#include "mlir/IR/OwningOpRef.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "tfx/Analysis/HandleFlow.h"
#include "tfx/Dialect/TFSavedModel.h"

#include <deque>

namespace mlir::tfx::freeze {

using tf_saved_model::GlobalTensorOp;

/// Errors, held back so that they come in source order and once each.
class Problems {
public:
  Diagnostic &add(Operation *op);
  /// Starts the error for a use of `tensor` that stands in the way; the caller adds why.
  Diagnostic &addUse(Operation *op, GlobalTensorOp tensor);
  bool empty() const { return errors.empty(); }
  void emit(ModuleOp module);

private:
  std::deque<std::pair<Operation *, Diagnostic>> errors;
};

/// A function together with the frozen tensors that its arguments stand for.
struct Specialization {
  struct Retarget {
    Operation *call;
    StringRef attribute;
    const Specialization *callee;
  };

  func::FuncOp original;
  /// For each argument, its tensor or null.
  std::vector<GlobalTensorOp> binding;
  /// The name of the copy. Unique, except that an exported function keeps its own.
  StringAttr name;

  /// The handles of `original` that stand for a frozen tensor, in source order.
  SmallVector<std::pair<Value, GlobalTensorOp>> handles;
  SmallVector<std::pair<Operation *, GlobalTensorOp>> readers;
  SmallVector<Retarget> retargets;

  OwningOpRef<func::FuncOp> copy;
};

/// The specialisations that freezing the immutable bound tensors needs, callers first.
std::deque<Specialization> plan(ModuleOp module, const HandleFlow &flow, Problems &problems);

/// Sets `specialization.copy`. `patterns` turn other reads into ReadVariableOp.
void build(Specialization &specialization, const FrozenRewritePatternSet &patterns,
           Problems &problems);

/// Moves the copies into the module, in the place of the originals that nothing needs any more.
void commit(ModuleOp module, std::deque<Specialization> &specializations);

} // namespace mlir::tfx::freeze

#endif // TFX_LIB_TRANSFORMS_FREEZE_FREEZE_H
