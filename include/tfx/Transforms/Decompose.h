#ifndef TFX_TRANSFORMS_DECOMPOSE_H
#define TFX_TRANSFORMS_DECOMPOSE_H

#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::tfx {

/// A unit attribute by which a sparse optimizer promises that its indices do not repeat.
inline constexpr llvm::StringLiteral kUniqueIndices = "tfx.unique_indices";

/// Adds the patterns of td/Decompositions, and those of `registerDecompositions`.
void populateDecomposeResourceOpsPatterns(RewritePatternSet &patterns);

/// Makes the decomposition passes apply more patterns. Call it before any pass runs.
void registerDecompositions(void (*populate)(RewritePatternSet &));

struct DecompositionReport {
  struct LeftOp {
    Operation *op;
    std::string reason;
  };
  struct Applied {
    Location loc;
    StringRef pattern;
  };

  /// In source order.
  SmallVector<LeftOp> left;
  SmallVector<Applied> applied;
};

/// Rewrites `ops`, and the ops made on the way, and touches nothing else. New ops inherit the
/// `device` and `_*` attributes. Fails with an error if the patterns never finish. As in DRR, a
/// pattern may erase no old op but the one that it matches.
FailureOr<DecompositionReport> applyDecompositions(ArrayRef<Operation *> ops,
                                                   const FrozenRewritePatternSet &patterns);

} // namespace mlir::tfx

#endif // TFX_TRANSFORMS_DECOMPOSE_H
