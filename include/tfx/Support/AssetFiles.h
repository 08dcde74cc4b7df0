#ifndef TFX_SUPPORT_ASSETFILES_H
#define TFX_SUPPORT_ASSETFILES_H

#include "llvm/Support/Error.h"

#include <filesystem>

namespace mlir::tfx {

/// Fails unless the asset, and all in it if it is a folder, really is in the folder of one of
/// `modelFiles`, or in that of the file which one links to, as in a cache of downloads.
llvm::Error checkAssetIsInside(const std::filesystem::path &asset,
                               llvm::ArrayRef<std::filesystem::path> modelFiles);

/// Whether `path` is `folder` or lies below it, going only by their spelling.
bool isBelow(const std::filesystem::path &path, const std::filesystem::path &folder);

} // namespace mlir::tfx

#endif // TFX_SUPPORT_ASSETFILES_H
