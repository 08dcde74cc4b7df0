// `--state-as-io`: the variables that a model writes, as inputs and outputs.

#ifndef TFX_TOOLS_TFX_FREEZE_STATE_H
#define TFX_TOOLS_TFX_FREEZE_STATE_H

#include "load-model/LoadModel.h"

namespace mlir::tfx {

struct StateVariable {
  StringAttr name;
  std::string signature;
  /// Keys of the signature. The output's is empty if only another signature writes the variable.
  std::string input;
  std::string output;
  /// Null if the model does not say.
  ElementsAttr initialValue;
};

LogicalResult turnStateIntoPorts(ModuleOp module, Pipeline simplify,
                                 std::vector<StateVariable> &state);

/// Writes a NumPy `.npz` file with each initial value under the key of its input.
llvm::Error writeInitialState(ArrayRef<StateVariable> state, raw_ostream &os);

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_FREEZE_STATE_H
