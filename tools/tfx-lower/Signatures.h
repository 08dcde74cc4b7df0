// How callers see the functions of a lowered module.

#ifndef TFX_TOOLS_TFX_LOWER_SIGNATURES_H
#define TFX_TOOLS_TFX_LOWER_SIGNATURES_H

#include "tfx/SavedModel/FrozenModel.h"
#include "llvm/Support/JSON.h"

namespace mlir::tfx {

struct LoweredPort : ModelPort {
  bool isVariable = false;
  /// Of a variable that is written: the position of its result, or of its argument.
  std::optional<size_t> partner = {};
};

struct LoweredSignature {
  /// Its keys and variables, each with its position, as `--json` and the check have them.
  llvm::json::Object describe() const;

  std::string name;
  std::vector<LoweredPort> arguments = {};
  std::vector<LoweredPort> results = {};
  /// The function that gives the variables for the first call, if there is one.
  std::string initialState = {};
  bool takesSeed = false;
};

/// Call it after `-tfx-complete-interface`, while the types still tell which integers are unsigned.
std::vector<LoweredSignature> readSignatures(ModuleOp module);

/// Some shapes are known only once the module is lowered.
void updateShapes(ModuleOp lowered, MutableArrayRef<LoweredSignature> signatures);

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_LOWER_SIGNATURES_H
