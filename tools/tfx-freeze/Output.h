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

  /// Refuses a path whose content must not be replaced.
  static llvm::Expected<Output> choose(StringRef path, const ModelFiles &files);

  bool isGraphDef() const { return format && format != FrozenModel::Format::SavedModel; }
};

/// Writes a GraphDef's file, or a SavedModel's folder with the assets that it takes from `files`.
LogicalResult writeFrozenModel(const FrozenModel &frozen, FrozenModel::Format format,
                               const ModelFiles &files, StringRef path);

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_FREEZE_OUTPUT_H
