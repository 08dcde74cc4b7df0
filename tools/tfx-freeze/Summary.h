#ifndef TFX_TOOLS_TFX_FREEZE_SUMMARY_H
#define TFX_TOOLS_TFX_FREEZE_SUMMARY_H

#include "State.h"
#include "load-model/Json.h"

namespace mlir::tfx {

/// The variables that are not frozen.
std::vector<std::string> findKeptVariables(ModuleOp module);

/// Says where the graph reads data by itself, and how to make that an input.
std::vector<std::string> warnOfOwnData(ModuleOp module);

/// What a user of the frozen model needs to know.
struct Summary {
  const ModelFiles &files;
  const LoadedModel &model;
  ArrayRef<StateVariable> state;
  std::vector<ModelSignature> signatures = {};
  bool isSavedModel = false;
  /// What must run once, or nothing.
  std::string init = {};
  /// The file that the initial state went to, if any.
  std::string stateFile = {};
  std::vector<std::string> warnings = {};
  /// What `--check` found.
  llvm::json::Object check = {};

  void print(raw_ostream &os) const;
  void printJson(StringRef resultPath) const;
};

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_FREEZE_SUMMARY_H
