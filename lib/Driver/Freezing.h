// The steps of freezing that several files need.

#ifndef TFX_LIB_DRIVER_FREEZING_H
#define TFX_LIB_DRIVER_FREEZING_H

#include "tfx/Driver/Freeze.h"

namespace mlir::tfx {

/// Says where the graph reads data by itself, and how to make that an input.
std::vector<std::string> warnOfOwnData(ModuleOp module);

/// Writes a NumPy `.npz` file with each initial value under the key of its input.
llvm::Error writeInitialState(ArrayRef<StateVariable> state, raw_ostream &os);

/// Gets a SavedModel's folder before that is put in place.
using AddToFolder = function_ref<LogicalResult(const std::string &)>;

/// Writes a GraphDef's file, or a SavedModel's folder with the assets that it takes from `files`.
LogicalResult writeFrozenModel(const FrozenModel &frozen, FrozenModel::Format format,
                               const ModelFiles &files, StringRef path,
                               AddToFolder addToFolder = nullptr);

} // namespace mlir::tfx

#endif // TFX_LIB_DRIVER_FREEZING_H
