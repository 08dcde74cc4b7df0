#ifndef TFX_SUPPORT_ENTRYNAMES_H
#define TFX_SUPPORT_ENTRYNAMES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::tfx {

/// On a PlaceholderWithDefault that callers may feed: the key that they know it by.
inline constexpr llvm::StringLiteral kInputKey = "_tfx_input_key";

/// The lists of `tf.entry_function`, whose entries name the nodes of the exported graph.
struct EntryNames {
  EntryNames() = default;
  /// As the function lists them.
  explicit EntryNames(func::FuncOp function);

  /// A name for each result and each argument that is not bound, made of its signature's key.
  static EntryNames fromKeys(func::FuncOp function);

  /// A name like `wish` that a node can have, and that no entry or key has.
  std::string claim(const Twine &wish);

  /// Keeps whatever else the `old` attribute holds.
  DictionaryAttr toAttribute(MLIRContext *context, DictionaryAttr old = {}) const;
  void setOn(func::FuncOp function) const;

  SmallVector<std::string> inputs;
  SmallVector<std::string> outputs;
  SmallVector<std::string> controlOutputs;

private:
  llvm::StringMap<unsigned> taken;
};

/// The function with that symbol or exported name; without a name, `@main` or the only entry point.
/// Null after an error.
func::FuncOp findEntry(ModuleOp module, StringRef name);

/// Removes the attributes with such names from `op`, and from a function's arguments and results.
void dropAttrs(Operation *op, function_ref<bool(StringRef name)> isDropped);

/// Removes the exported names, index paths and bindings.
void dropSavedModelAttrs(func::FuncOp function);

/// Makes an entry point a private function like any other.
void makeInternal(func::FuncOp function);

} // namespace mlir::tfx

#endif // TFX_SUPPORT_ENTRYNAMES_H
