#include "Freeze.h"
#include "mlir/IR/PatternMatch.h"
#include "tfx/Dialect/TFVariableOps.h"

namespace mlir::tfx::freeze {
namespace {

SmallVector<Value, 4> readEach(OpBuilder &builder, Location loc, ValueRange handles,
                               ValueRange values) {
  SmallVector<Value, 4> reads;
  for (auto [handle, value] : llvm::zip(handles, values))
    reads.push_back(TF::ReadVariableOp::create(builder, loc, value.getType(), handle));
  return reads;
}

#include "tfx/Transforms/PlainReads.inc"

} // namespace

void populatePlainReads(RewritePatternSet &patterns) { populateWithGenerated(patterns); }

} // namespace mlir::tfx::freeze
