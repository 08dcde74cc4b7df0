#ifndef TFX_LIB_TARGET_SAVEDMODEL_FOLDEDNODES_H
#define TFX_LIB_TARGET_SAVEDMODEL_FOLDEDNODES_H

#include "Subgraph.h"

namespace mlir::tfx::saved_model {

/// A condition needs no larger tensors, and a weight is not worth reading for one.
inline constexpr int64_t kMaxFoldedElements = 64;

/// The small tensors of a subgraph that are known before it runs, by the dialect's own folders.
class FoldedNodes {
public:
  /// `variables` is by `getStateKey`. A variable's value also stands for its handle.
  FoldedNodes(const Subgraph &subgraph, const llvm::StringMap<ElementsAttr> &variables,
              graph::Converter &converter);

  /// Null if it is not known.
  ElementsAttr lookup(Output output) const;

private:
  using Values = SmallVector<ElementsAttr, 2>;

  Values fold(const Node &node, graph::Converter &converter) const;

  DenseMap<Node *, Values> values;
};

} // namespace mlir::tfx::saved_model

#endif // TFX_LIB_TARGET_SAVEDMODEL_FOLDEDNODES_H
