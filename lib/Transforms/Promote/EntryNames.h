#ifndef TFX_LIB_TRANSFORMS_PROMOTE_ENTRYNAMES_H
#define TFX_LIB_TRANSFORMS_PROMOTE_ENTRYNAMES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::tfx {

/// The lists of `tf.entry_function`, whose entries name the nodes of the exported graph.
struct EntryNames {
  EntryNames() = default;
  explicit EntryNames(func::FuncOp function);

  /// A name like `wish` that a node can have, and that no entry has.
  std::string claim(const Twine &wish);

  /// Sets the attribute, with no control outputs.
  void setOn(func::FuncOp function) const;

  SmallVector<std::string> inputs;
  SmallVector<std::string> outputs;

private:
  llvm::StringMap<unsigned> taken;
};

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_PROMOTE_ENTRYNAMES_H
