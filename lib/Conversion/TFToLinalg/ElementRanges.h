#ifndef TFX_LIB_CONVERSION_TFTOLINALG_ELEMENTRANGES_H
#define TFX_LIB_CONVERSION_TFTOLINALG_ELEMENTRANGES_H

#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace mlir::tfx::lowering {

/// The range that holds a lowered integer, or all the elements of a tensor. It goes by the rules of
/// `arith`, as MLIR's own analysis does, which however stops at the ops of linalg and tensor.
class ElementRanges {
public:
  ConstantIntRanges find(Value value);

private:
  std::optional<ConstantIntRanges> infer(BlockArgument argument);
  std::optional<ConstantIntRanges> infer(OpResult result);
  ConstantIntRanges findHull(ValueRange values);

  DenseMap<Value, ConstantIntRanges> found;
  unsigned depth = 0;
};

} // namespace mlir::tfx::lowering

#endif // TFX_LIB_CONVERSION_TFTOLINALG_ELEMENTRANGES_H
