#ifndef TFX_LIB_REWRITE_OPREWRITER_H
#define TFX_LIB_REWRITE_OPREWRITER_H

#include "DriverState.h"

namespace mlir::tfx {

/// Runs one pattern on one op. The pattern builds its ops, but the old op and its uses stay as they
/// are, so that the driver can still decide against it.
class OpRewriter final : public PatternRewriter, public DriverState {
public:
  explicit OpRewriter(MLIRContext *context) : PatternRewriter(context) { setListener(this); }

  /// On success, `created` has the new ops and `replacement` the pattern's values. On failure,
  /// nothing has changed, and `obstacle` or `mismatch` may say why.
  LogicalResult run(const RewritePattern &pattern, Operation *op);

  /// Folds those of `created` that work on constants, and narrows the types of the others.
  void settleCreated();

  /// Gives `replacement` the types of the op's results. Returns what is wrong with it, or nothing.
  std::string fitReplacement();

  SmallVector<Value, 1> replacement;

private:
  void replaceOp(Operation *op, ValueRange values) override;
  void replaceOp(Operation *op, Operation *other) override { replaceOp(op, other->getResults()); }
  void eraseOp(Operation *op) override;
  void notifyOperationInserted(Operation *op, InsertPoint previous) override;

  Operation *root = nullptr;
  DictionaryAttr source;
  DictionaryAttr inherited;
};

} // namespace mlir::tfx

#endif // TFX_LIB_REWRITE_OPREWRITER_H
