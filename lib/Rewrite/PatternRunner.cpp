#include "PatternRunner.h"

#include "DriverState.h"

namespace mlir::tfx {

/// Each once, also where one scope holds another.
static SmallVector<Operation *> findOps(ArrayRef<Operation *> scopes,
                                        function_ref<bool(Operation *)> isWanted) {
  SetVector<Operation *, SmallVector<Operation *>> ops;
  for (Operation *scope : scopes)
    scope->walk([&](Operation *op) {
      if (isWanted(op))
        ops.insert(op);
    });
  return ops.takeVector();
}

LogicalResult PatternRunner::choose(MLIRContext *context, const DecompositionChoice &choice,
                                    function_ref<void(RewritePatternSet &)> addMore) {
  RewritePatternSet chosen(context);
  if (failed(populateDecompositions(chosen, choice)))
    return failure();
  if (addMore)
    addMore(chosen);
  patterns = std::move(chosen);
  return success();
}

void PatternRunner::orderUpdatesIn(ArrayRef<Operation *> scopes,
                                   const DecompositionOptions &options) {
  unordered = orderUpdates(findOps(scopes, [&](Operation *op) {
    return hasPattern(op) && (!options.isLegal || isIllegal(op, options));
  }));
}

FailureOr<DecompositionReport> PatternRunner::rewrite(ArrayRef<Operation *> scopes,
                                                      DecompositionOptions options,
                                                      bool trace) const {
  SmallVector<Operation *> ops =
      findOps(scopes, [&](Operation *op) { return hasPattern(op) || isIllegal(op, options); });
  SmallVector<DecompositionReport::LeftOp> left;
  for (Operation *op : ops)
    if (StringRef reason = unordered.lookup(op); !reason.empty() && hasPattern(op))
      left.push_back({op, {Refusal::Kind::Explained, reason.str()}});
  llvm::erase_if(ops, [&](Operation *op) { return unordered.contains(op) && hasPattern(op); });

  options.eraseDeadOps = true;
  std::optional<DecompositionReport> report = applyDecompositions(ops, patterns, options);
  if (!report)
    return failure();
  report->left.append(left);
  if (trace)
    for (auto [loc, pattern] : report->applied)
      emitRemark(loc, "applied ") << pattern;
  return std::move(*report);
}

} // namespace mlir::tfx
