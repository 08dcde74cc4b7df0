#ifndef TFX_TOOLS_TFX_LOWER_SUMMARY_H
#define TFX_TOOLS_TFX_LOWER_SUMMARY_H

#include "model-tool/Printing.h"

namespace mlir::tfx {

/// What a run of tfx-lower tells its user.
struct LoweringSummary {
  void print(raw_ostream &os) const;
  void printJson(StringRef resultPath) const;

  const LoweredModule &model;
  /// The command that is left to run, if the result is a file of text.
  std::vector<std::string> compile = {};
  llvm::json::Object check = {};
};

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_LOWER_SUMMARY_H
