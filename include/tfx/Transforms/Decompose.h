#ifndef TFX_TRANSFORMS_DECOMPOSE_H
#define TFX_TRANSFORMS_DECOMPOSE_H

#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::tfx {

/// A unit attribute by which a sparse optimizer promises that its indices do not repeat.
inline constexpr llvm::StringLiteral kUniqueIndices = "tfx.unique_indices";

/// Adds the patterns of td/Decompositions, and those of `registerDecompositions`, but no opt-in
/// one.
void populateDecomposeResourceOpsPatterns(RewritePatternSet &patterns);

/// The options `only`, `skip` and `with` of the decomposition passes.
struct DecompositionChoice {
  ArrayRef<std::string> only = {};
  ArrayRef<std::string> skip = {};
  ArrayRef<std::string> with = {};
};

/// Adds the chosen patterns, in the order in which to try them. An unknown name is an error.
LogicalResult populateDecompositions(RewritePatternSet &patterns,
                                     const DecompositionChoice &choice);

/// Makes the decomposition passes apply more patterns. Call it before any pass runs.
void registerDecompositions(void (*populate)(RewritePatternSet &));

struct DecompositionOptions {
  /// Takes the indices of every sparse optimizer as distinct.
  bool assumeUniqueIndices = false;
  /// Emits a remark for each pattern that is tried and does not apply.
  bool explain = false;
};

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

/// Rewrites `ops`, and the ops made on the way. New ops inherit the `device` and `_*` attributes.
/// Updates of one variable that could run at once get a control edge, or are left; nothing else is
/// touched. Fails with an error if the patterns never finish or make an invalid op. As in DRR, a
/// pattern may erase no old op but the one that it matches.
FailureOr<DecompositionReport> applyDecompositions(ArrayRef<Operation *> ops,
                                                   const FrozenRewritePatternSet &patterns,
                                                   const DecompositionOptions &options = {});

} // namespace mlir::tfx

#endif // TFX_TRANSFORMS_DECOMPOSE_H
