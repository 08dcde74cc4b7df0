// `--check`: runs a model on TensorFlow, and the result beside it.

#ifndef TFX_DRIVER_CHECK_H
#define TFX_DRIVER_CHECK_H

#include "tfx/Driver/Freeze.h"
#include "tfx/Driver/Lower.h"
#include "llvm/Support/JSON.h"

namespace mlir::tfx {

struct CheckOptions {
  /// The path of `tfx-compare`.
  std::string comparer;
  /// An `.npz` file with inputs by key, or empty.
  std::string sample = {};
};

/// These fail if the results differ. Otherwise they give what `--json` has under `check`.
/// A frozen model runs on TensorFlow and in its target, and a compiled one in IREE.
FailureOr<llvm::json::Object> checkModel(const FrozenModule &model, const CheckOptions &options);
FailureOr<llvm::json::Object> checkModel(const LoweredModule &model, StringRef compiled,
                                         const CheckOptions &options);

} // namespace mlir::tfx

#endif // TFX_DRIVER_CHECK_H
