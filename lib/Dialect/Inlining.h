#ifndef TFX_LIB_DIALECT_INLINING_H
#define TFX_LIB_DIALECT_INLINING_H

#include "mlir/Transforms/InliningUtils.h"

namespace mlir::tfx {

/// The inliner interface of all our dialects.
struct Inlining : DialectInlinerInterface {
  explicit Inlining(Dialect *dialect) : DialectInlinerInterface(dialect) {}

  bool isLegalToInline(Operation *call, Operation *callee, bool wouldBeCloned) const override;
  bool isLegalToInline(Operation *op, Region *, bool wouldBeCloned, IRMapping &) const override;
  bool isLegalToInline(Region *, Region *source, bool, IRMapping &) const override;
  Operation *materializeCallConversion(OpBuilder &builder, Value input, Type type,
                                       Location loc) const override;
  void processInlinedCallBlocks(Operation *call,
                                iterator_range<Region::iterator> blocks) const override;
};

} // namespace mlir::tfx

#endif // TFX_LIB_DIALECT_INLINING_H
