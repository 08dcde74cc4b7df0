#ifndef TFX_LIB_REWRITE_PATTERNRUNNER_H
#define TFX_LIB_REWRITE_PATTERNRUNNER_H

#include "UnorderedUpdates.h"
#include "tfx/Rewrite/Catalog.h"
#include "tfx/Rewrite/Driver.h"

namespace mlir::tfx {

/// What the passes that apply patterns share: all but where they look and what they report.
class PatternRunner {
public:
  LogicalResult choose(MLIRContext *context, const DecompositionChoice &choice,
                       function_ref<void(RewritePatternSet &)> addMore = nullptr);

  /// Orders the updates in `scopes` that patterns would split. Call it before `rewrite`.
  void orderUpdatesIn(ArrayRef<Operation *> scopes, const DecompositionOptions &options = {});

  /// Rewrites the ops in `scopes`. With `trace`, a remark names each pattern that is applied.
  FailureOr<DecompositionReport> rewrite(ArrayRef<Operation *> scopes, DecompositionOptions options,
                                         bool trace) const;

private:
  bool hasPattern(Operation *op) const {
    return patterns.getOpSpecificNativePatterns().contains(op->getName());
  }

  FrozenRewritePatternSet patterns;
  Refusals unordered;
};

} // namespace mlir::tfx

#endif // TFX_LIB_REWRITE_PATTERNRUNNER_H
