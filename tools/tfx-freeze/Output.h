// What `-o` asks for, and writing that.

#ifndef TFX_TOOLS_TFX_FREEZE_OUTPUT_H
#define TFX_TOOLS_TFX_FREEZE_OUTPUT_H

#include "tfx/SavedModel/FrozenModel.h"
#include "tfx/SavedModel/SavedModel.h"

namespace mlir::tfx {

struct Output {
  std::string path;
  /// Absent for MLIR.
  std::optional<FrozenModel::Format> format;
  bool isBytecode = false;
  /// If the initial state is to be in the result's folder: its path from there.
  std::string stateInFolder = {};

  /// Refuses a path whose content must not be replaced.
  static llvm::Expected<Output> choose(StringRef path, StringRef statePath,
                                       const ModelFiles &files);

  bool isGraphDef() const { return format && format != FrozenModel::Format::SavedModel; }
};

/// Writes a GraphDef's file, or a SavedModel's folder with the assets that it takes from `files`.
/// `addToFolder` gets the folder before that is put in place.
LogicalResult
writeFrozenModel(const FrozenModel &frozen, FrozenModel::Format format, const ModelFiles &files,
                 StringRef path,
                 function_ref<LogicalResult(const std::string &)> addToFolder = nullptr);

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_FREEZE_OUTPUT_H
