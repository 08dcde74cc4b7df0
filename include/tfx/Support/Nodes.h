// Ops seen as the named nodes of a graph.

#ifndef TFX_SUPPORT_NODES_H
#define TFX_SUPPORT_NODES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "tfx/Dialect/TFExecutor.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::tfx {

/// What a location calls its node, as `name` or `name@function`; or an empty string.
StringRef getQualifiedNodeName(Location loc);

inline StringRef getNodeName(Location loc) { return getQualifiedNodeName(loc).split('@').first; }

/// `wish` as TensorFlow allows it. Only its own internal nodes may start with an underscore.
std::string makeNodeName(StringRef wish, bool isInternal = false);

/// For a message: those of `names` that a user may have meant, with commas between them.
std::string listNearestNames(StringRef name, ArrayRef<StringRef> names, size_t limit);

/// Whether `function` is a GraphDef that was imported without feeds or fetches.
bool isWholeGraph(func::FuncOp function);

/// Puts `op` in an island of its own, in the place where it was, which waits for `controls`.
tf_executor::IslandOp wrapInIsland(Operation *op, ValueRange controls = {});

/// The nodes that a pass erases from one function. TensorFlow refuses a graph in which a `_class`
/// attribute colocates a node with one that is not there.
class ErasedNodes {
public:
  /// Notes the op at `loc`.
  void add(Location loc);

  /// If an erased op had lost its name, any colocation that names no remaining op may mean it.
  void dropColocations(func::FuncOp function) const;

private:
  llvm::StringSet<> names;
};

} // namespace mlir::tfx

#endif // TFX_SUPPORT_NODES_H
