#ifndef TFX_TOOLS_TFX_FREEZE_SUMMARY_H
#define TFX_TOOLS_TFX_FREEZE_SUMMARY_H

#include "model-tool/Printing.h"
#include "tfx/Driver/Freeze.h"

namespace mlir::tfx {

/// What a user of the frozen model needs to know.
struct Summary {
  void print(raw_ostream &os) const;
  void printJson() const;

  const FrozenModule &model;
  const WrittenModel &written;
  /// What `--check` found.
  const llvm::json::Object &check;
};

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_FREEZE_SUMMARY_H
