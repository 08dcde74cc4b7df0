// What the conditions of a TF1 graph are known to be before it runs.

#ifndef TFX_LIB_TARGET_SAVEDMODEL_PREDICATES_H
#define TFX_LIB_TARGET_SAVEDMODEL_PREDICATES_H

#include "Subgraph.h"

namespace mlir::tfx::saved_model {

/// The scalars that follow from constants and from `variables`, which is by `getStateKey`. A
/// variable's value also stands for its handle.
DenseMap<Node *, double> findKnownScalars(const Subgraph &subgraph,
                                          const llvm::StringMap<double> &variables,
                                          graph::Converter &converter);

/// Removes the branches that constants rule out, and those that the saved values of variables do,
/// which `readSaved` gives by `getStateKey`. The subgraphs are all that can write the variables.
void foldSwitches(ArrayRef<Subgraph *> subgraphs, graph::Converter &converter,
                  function_ref<std::optional<double>(StringRef)> readSaved, bool dropsAssertGuards);

} // namespace mlir::tfx::saved_model

#endif // TFX_LIB_TARGET_SAVEDMODEL_PREDICATES_H
