#ifndef TFX_ANALYSIS_HANDLEFLOW_H
#define TFX_ANALYSIS_HANDLEFLOW_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "tfx/Dialect/Interfaces.h"
#include "tfx/Dialect/TFType.h"

namespace mlir::tfx {

inline bool isHandle(Value value) { return tf_type::isHandle(value.getType()); }

/// Where the resource handles of a module go, and who reads or writes them.
///
/// Each handle is described by which arguments of its own function it may be. So a function is
/// analysed once, however it is called, and its callers still do not get mixed up.
class HandleFlow {
public:
  /// The origin of a handle that is not one of its function's arguments.
  static constexpr unsigned kElsewhere = std::numeric_limits<int>::max();

  enum class Access : uint8_t {
    /// The handle is passed on to values that the analysis follows.
    Forward,
    Read,
    /// The user is unknown, or passes the handle to where it cannot be followed.
    Escape,
    Write,
  };

  /// To tell apart the handles that ops make, each of `made` has that origin, above kElsewhere.
  explicit HandleFlow(ModuleOp module, ArrayRef<std::pair<Value, unsigned>> made = {});

  /// The numbers of the arguments that `handle` may be, and kElsewhere. Never empty for a handle.
  ArrayRef<unsigned> getOrigins(Value handle) const;

  Access getAccess(OpOperand &use) const;

  /// A use, in this function or its callees, that may change the variable; a sure write if any.
  OpOperand *findWrite(BlockArgument argument) const { return writes.lookup(argument); }

  /// Like `findWrite`, for a function that is called from outside: a returned handle escapes.
  OpOperand *findWriteOrReturn(BlockArgument argument) const;

  /// The function that handles are followed into. Null if it has no body or does not fit the call.
  func::FuncOp getCallee(const OpFlow::Call &call) const;

  const SymbolTable &getSymbols() const { return symbols; }

private:
  void connect(Operation *op);
  void connect(const OpFlow::Call &call);
  void connect(Value from, Value to);
  void addOrigin(Value handle, unsigned origin);
  void propagateOrigins();
  void propagateReturn(OpOperand &returned, unsigned origin);
  void findWrites(ModuleOp module);

  SymbolTable symbols;
  DenseMap<Value, SmallVector<Value, 1>> successors;
  DenseMap<Value, SmallVector<unsigned, 1>> origins;
  DenseSet<std::pair<Value, unsigned>> knownOrigins;
  SmallVector<std::pair<Value, unsigned>> worklist;
  DenseMap<Operation *, SmallVector<OpFlow::Call, 1>> callSites;
  DenseMap<Value, SmallVector<OpOperand *, 1>> returnUses;
  /// The uses that pass a handle on, and whether every destination could be followed.
  DenseMap<OpOperand *, bool> followed;
  /// Keyed by function argument.
  DenseMap<Value, OpOperand *> writes;
  DenseMap<Value, OpOperand *> returns;
};

/// The one value that `value` is a plain copy of, through Identity, islands and the like; or null.
Value getForwardedSource(Value value);

/// The value at the start of the chain of such copies that ends in `value`.
Value lookThroughForwarding(Value value);

} // namespace mlir::tfx

#endif // TFX_ANALYSIS_HANDLEFLOW_H
