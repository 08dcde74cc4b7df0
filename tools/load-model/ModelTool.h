// What the drivers that take a model do alike.

#ifndef TFX_TOOLS_LOAD_MODEL_MODELTOOL_H
#define TFX_TOOLS_LOAD_MODEL_MODELTOOL_H

#include "ModelFlags.h"

namespace mlir::tfx {

/// Parses the command line, finds the model, and loads the patterns. Unless the flags ask only for
/// the list of signatures, it then calls `run`. With `takesIr`, a file of IR stands for the graph.
/// Returns the exit status.
int runModelTool(int argc, char **argv, StringRef overview, ModelFlags &flags,
                 cl::OptionCategory &ownFlags,
                 function_ref<LogicalResult(const ModelFiles &, MLIRContext &)> run,
                 bool takesIr = false);

inline bool isIrFile(StringRef path) {
  return path.ends_with(".mlir") || path.ends_with(".mlirbc");
}

/// The lines of a summary that say which weights were taken, and which inputs became constants.
void printSource(const ModelFiles &files, raw_ostream &os);
void printFixedInputs(const ImportedModel &model, raw_ostream &os);

} // namespace mlir::tfx

#endif // TFX_TOOLS_LOAD_MODEL_MODELTOOL_H
