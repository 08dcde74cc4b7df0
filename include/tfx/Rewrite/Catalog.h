// Which patterns there are, and which of them are on.

#ifndef TFX_REWRITE_CATALOG_H
#define TFX_REWRITE_CATALOG_H

#include "mlir/IR/PatternMatch.h"

namespace mlir::tfx {

/// Adds the patterns of td/Decompositions, and those of `registerDecompositions`, but no opt-in
/// one.
void populateDecomposeResourceOpsPatterns(RewritePatternSet &patterns);

/// The options `only`, `skip` and `with` of the decomposition passes.
struct DecompositionChoice {
  ArrayRef<std::string> only = {};
  ArrayRef<std::string> skip = {};
  ArrayRef<std::string> with = {};
  /// With it, this family is tried first, and the built-in patterns last.
  std::optional<StringRef> preferred = {};
  /// With it, the `Lower` patterns take part too: the built-in ones that it adds, and the others.
  void (*lowerings)(RewritePatternSet &) = nullptr;
};

/// Adds the chosen patterns, in the order in which to try them. An unknown name is an error.
LogicalResult populateDecompositions(RewritePatternSet &patterns,
                                     const DecompositionChoice &choice);

/// Makes the decomposition passes apply more patterns. Call it before any pass runs.
void registerDecompositions(void (*populate)(RewritePatternSet &));

/// Notes that a `Lower` pattern takes the op, as in `tf.Mul`. The text must outlive the passes.
void registerLoweredOp(StringRef name);
ArrayRef<StringRef> getLoweredOps();

} // namespace mlir::tfx

#endif // TFX_REWRITE_CATALOG_H
