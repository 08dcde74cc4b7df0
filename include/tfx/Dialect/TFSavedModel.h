#ifndef TFX_DIALECT_TFSAVEDMODEL_H
#define TFX_DIALECT_TFSAVEDMODEL_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "tfx/Dialect/Interfaces.h"
#include "tfx/Dialect/TFType.h"

#include "tfx/Dialect/TFSavedModel.dialect.h.inc"
#define GET_OP_CLASSES
#include "tfx/Dialect/TFSavedModel.op.h.inc"

namespace mlir::tf_saved_model {

inline constexpr llvm::StringLiteral kSemantics = "tf_saved_model.semantics";
inline constexpr llvm::StringLiteral kExportedNames = "tf_saved_model.exported_names";
inline constexpr llvm::StringLiteral kInitializerType = "tf_saved_model.initializer_type";
inline constexpr llvm::StringLiteral kBoundInput = "tf_saved_model.bound_input";
inline constexpr llvm::StringLiteral kIndexPath = "tf_saved_model.index_path";
inline constexpr llvm::StringLiteral kEntryFunction = "tf.entry_function";

inline bool hasSemantics(ModuleOp module) { return module->hasAttr(kSemantics); }

ArrayRef<Attribute> getExportedNames(Operation *op);
inline bool isExported(Operation *op) { return !getExportedNames(op).empty(); }

/// The global tensor or asset that an argument is bound to, or null.
Operation *lookupBoundInput(func::FuncOp function, unsigned index, const SymbolTable &symbols);

/// The arguments that are bound to an op of this kind, each with that op.
template <typename Op>
auto getBoundInputs(func::FuncOp function, const SymbolTable &symbols) {
  SmallVector<std::pair<BlockArgument, Op>> bound;
  for (BlockArgument argument : function.getArguments())
    if (auto op =
            dyn_cast_or_null<Op>(lookupBoundInput(function, argument.getArgNumber(), symbols)))
      bound.emplace_back(argument, op);
  return bound;
}

/// The exported functions that are no session initializers.
SmallVector<func::FuncOp> getSignatureFunctions(ModuleOp module);

/// The session initializers in the order that they run: as listed, but `restore_op` first.
SmallVector<func::FuncOp> getInitializers(ModuleOp module, const SymbolTable &symbols);

/// The names in one comma-separated list of `tf.entry_function`, such as "inputs".
SmallVector<StringRef> getEntryNames(Operation *function, StringRef list);

} // namespace mlir::tf_saved_model

#endif // TFX_DIALECT_TFSAVEDMODEL_H
