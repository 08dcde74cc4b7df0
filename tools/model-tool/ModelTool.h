// What the tools that take a model do alike.

#ifndef TFX_TOOLS_MODEL_TOOL_MODELTOOL_H
#define TFX_TOOLS_MODEL_TOOL_MODELTOOL_H

#include "ModelFlags.h"
#include "tfx/Driver/Check.h"

namespace mlir::tfx {

/// Parses the command line, finds the model, and loads the patterns. Unless the flags ask only for
/// the list of signatures, it then calls `run`. With `takesIr`, a file of IR stands for the graph.
/// Returns the exit status.
int runModelTool(int argc, char **argv, StringRef overview, ModelFlags &flags,
                 cl::OptionCategory &ownFlags,
                 function_ref<LogicalResult(const ModelFiles &, MLIRContext &)> run,
                 bool takesIr = false);

/// With the `tfx-compare` that is beside this tool.
CheckOptions getCheckOptions(StringRef sample);

} // namespace mlir::tfx

#endif // TFX_TOOLS_MODEL_TOOL_MODELTOOL_H
