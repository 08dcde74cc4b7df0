// Every declared op of TensorFlow's registry. Each file of TF*Ops.td is compiled on its own,
// and has a header of its name in tfx/Dialect. After adding an op to one, run `tools/dev add-op`.

include "Dialect/TF/TFAddedOps.td"
include "Dialect/TF/TFArrayOps.td"
include "Dialect/TF/TFGradientOps.td"
include "Dialect/TF/TFGraphOps.td"
include "Dialect/TF/TFListOps.td"
include "Dialect/TF/TFMathOps.td"
include "Dialect/TF/TFNetworkOps.td"
include "Dialect/TF/TFRandomOps.td"
include "Dialect/TF/TFVariableOps.td"
