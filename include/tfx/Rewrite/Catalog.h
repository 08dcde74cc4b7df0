// Which patterns there are, and which of them are on.

#ifndef TFX_REWRITE_CATALOG_H
#define TFX_REWRITE_CATALOG_H

#include "mlir/IR/PatternMatch.h"

namespace mlir::tfx {

struct BackEnd;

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
  /// With it, the patterns of this back end take part too. All opt-in families are then on, and the
  /// built-in patterns are tried last.
  const BackEnd *backEnd = nullptr;
};

/// Adds the chosen patterns, in the order in which to try them. An unknown name is an error.
LogicalResult populateDecompositions(RewritePatternSet &patterns,
                                     const DecompositionChoice &choice);

/// Makes the decomposition passes apply more patterns. Call it before any pass runs.
void registerDecompositions(void (*populate)(RewritePatternSet &));

/// Adds the built-in decompositions and those of `registerDecompositions`, on or not.
void populateAllPatterns(RewritePatternSet &patterns);

} // namespace mlir::tfx

#endif // TFX_REWRITE_CATALOG_H
