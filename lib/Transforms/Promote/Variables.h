#ifndef TFX_LIB_TRANSFORMS_PROMOTE_VARIABLES_H
#define TFX_LIB_TRANSFORMS_PROMOTE_VARIABLES_H

#include "tfx/Analysis/HandleFlow.h"
#include "tfx/Dialect/TF.h"

#include <map>

namespace mlir::tfx::promote {

inline constexpr llvm::StringLiteral kResourceName = "tf.resource_name";
inline constexpr llvm::StringLiteral kAliasingOutput = "tf.aliasing_output";

/// The name under which handles share a variable, or null for a variable that has only this one.
StringAttr getVariableName(TF::VarHandleOp op);

LogicalResult checkIsOneBlock(func::FuncOp function);

/// What some code does with one variable.
struct VariableUse {
  /// Returns whether that added anything.
  bool add(const VariableUse &other);
  void addSubtypeOf(Value handle);

  /// A type for all that the variable holds. Emits an error, after `describe`, if there is none.
  TensorType findType(function_ref<InFlightDiagnostic()> describe) const;

  /// The types of its reads, and the subtypes of its handles.
  llvm::SmallSetVector<Type, 1> declared;
  llvm::SmallSetVector<Type, 1> assigned;
  bool isWritten = false;
};

/// By origin, as HandleFlow numbers them: arguments first, then the variables that ops make.
using VariableUses = std::map<unsigned, VariableUse>;

/// Which variables each function and op uses, itself or in what it calls.
class Variables {
public:
  explicit Variables(ModuleOp module);

  /// Whether `op` has to do with a resource, or holds or calls an op that has.
  bool usesResources(Operation *op) const { return resourceUsers.contains(op); }

  bool isReferenced(func::FuncOp function) const {
    return referrers.contains(function.getSymNameAttr());
  }

  /// The ops that name functions, other than in the calls that promotion rewrites.
  SmallVector<Operation *> getOtherReferrers() const;

  const VariableUses &getUses(func::FuncOp function) const { return uses.find(function)->second; }
  void addUses(Region &region, VariableUses &found) const;
  void addUses(const OpFlow::Call &call, VariableUses &found) const;

  /// The first op that makes a handle of this origin; null for an argument.
  Operation *getCreator(unsigned origin) const;
  /// The variable's name, for an origin that has a creator. Null for a local variable.
  StringAttr getName(unsigned origin) const;
  bool isLocal(unsigned origin) const { return getCreator(origin) && !getName(origin); }

  /// Reports each op in `function` that keeps its variables from being promoted.
  LogicalResult check(func::FuncOp function) const;

  const HandleFlow &getFlow() const { return *flow; }

private:
  void findResourceUsers(ModuleOp module);
  void addAccesses(Operation *op, VariableUses &found) const;
  void summarize(ModuleOp module);
  /// The origins in the caller of what is `origin` in the callee.
  SmallVector<unsigned, 1> toCaller(const OpFlow::Call &call, unsigned origin) const;
  std::string findObstacle(Operation *op) const;

  SmallVector<Operation *> creators;
  std::unique_ptr<HandleFlow> flow;
  DenseMap<StringAttr, SmallVector<Operation *, 1>> referrers;
  llvm::MapVector<Operation *, unsigned> referenceCounts;
  DenseSet<Operation *> resourceUsers;
  DenseMap<Operation *, VariableUses> uses;
};

} // namespace mlir::tfx::promote

#endif // TFX_LIB_TRANSFORMS_PROMOTE_VARIABLES_H
