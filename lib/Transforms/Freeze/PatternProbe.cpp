#include "PatternProbe.h"

namespace mlir::tfx {
namespace {

/// A pattern of DRR makes its ops before the matched one, and changes no other.
struct KeepsMatchedOp : PatternRewriter {
  explicit KeepsMatchedOp(Operation *op) : PatternRewriter(op->getContext()) {
    setInsertionPoint(op);
  }

  void replaceOp(Operation *, ValueRange) override {}
  void eraseOp(Operation *) override {}
};

} // namespace

PatternProbe::PatternProbe(const FrozenRewritePatternSet &patterns) : applicator(patterns) {
  applicator.applyDefaultCostModel();
}

bool PatternProbe::wouldMake(Operation *op, function_ref<bool(Operation *)> test) {
  Operation *before = op->getPrevNode();
  KeepsMatchedOp rewriter(op);
  bool matches = succeeded(applicator.matchAndRewrite(op, rewriter));
  bool holds = false;
  while (op->getPrevNode() != before) {
    holds |= test(op->getPrevNode());
    op->getPrevNode()->erase();
  }
  return matches && holds;
}

} // namespace mlir::tfx
