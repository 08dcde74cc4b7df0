#ifndef TFX_ANALYSIS_CALLSITES_H
#define TFX_ANALYSIS_CALLSITES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "tfx/Dialect/Interfaces.h"

namespace mlir::tfx {

/// MLIR also lets a function end in any unregistered op.
inline bool isOneReturningBlock(func::FuncOp function) {
  return function.getBody().hasOneBlock() && isa<func::ReturnOp>(function.front().back());
}

/// Whether the lists are as long, and differ at most in shapes, references and subtypes.
bool haveDtypesAlike(TypeRange lhs, TypeRange rhs);

/// The functions whose signatures a pass may change, and the ops that then change with them.
class CallSites {
public:
  explicit CallSites(ModuleOp module);

  /// Whether `function` is private, and only plain calls, or only branches, or only loops in one
  /// role name it. The other functions of those ops are then editable too.
  bool isEditable(Operation *function) const { return !fixed.contains(function); }

  /// Whether `op` is such a call, branch or loop.
  bool isEditableSite(Operation *op) const;

  ArrayRef<Operation *> getSites(Operation *function) const;

  func::FuncOp getCallee(const OpFlow::Call &call) const {
    return symbols.lookup<func::FuncOp>(call.callee.getRootReference());
  }

private:
  void visit(Operation *op);
  void fix(Operation *function);

  SymbolTable symbols;
  DenseMap<Operation *, SmallVector<Operation *, 1>> sites;
  DenseMap<Operation *, StringRef> roles;
  DenseSet<Operation *> fixed;
  SmallVector<Operation *> newlyFixed;
};

} // namespace mlir::tfx

#endif // TFX_ANALYSIS_CALLSITES_H
