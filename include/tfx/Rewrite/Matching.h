// What tools/tfx_patterns/matchers.py adds to the matching code of mlir-tblgen.

#ifndef TFX_REWRITE_MATCHING_H
#define TFX_REWRITE_MATCHING_H

#include "mlir/IR/PatternMatch.h"

namespace mlir::tfx::drr {

/// The op whose first result `value` is, or null. DRR alone would match an op by any result.
Operation *getProducer(Value value);

inline bool areSame(ValueRange lhs, ValueRange rhs) { return llvm::equal(lhs, rhs); }
inline bool areSame(Attribute lhs, Attribute rhs) { return lhs == rhs; }

/// Whether `value` has at most `count` uses, all by ops of `match`.
bool isOnlyUsedIn(Value value, ArrayRef<Operation *> match, unsigned count);

/// These fail the match at `root`. A later test has a greater `step`.
LogicalResult stopInTree(PatternRewriter &rewriter, Operation *root, unsigned step, StringRef why);
LogicalResult stopAtCondition(PatternRewriter &rewriter, Operation *root, unsigned step,
                              StringRef condition);

/// False if to redo the effects of `match` at its first op, the root, could change a result. Our
/// own driver decides that later, when it sees whether the new ops have effects.
bool mayReplace(PatternRewriter &rewriter, ArrayRef<Operation *> match);

/// The orders of the operands of each `either` in a match.
class Orders {
public:
  /// Calls `match` until it succeeds. It skips the orders of what `match` does not get to.
  LogicalResult tryEach(function_ref<LogicalResult(Orders &)> match);
  bool swapsNext();

private:
  SmallVector<bool, 16> swaps;
  size_t next = 0;
};

} // namespace mlir::tfx::drr

#endif // TFX_REWRITE_MATCHING_H
