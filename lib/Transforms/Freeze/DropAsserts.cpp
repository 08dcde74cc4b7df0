#include "tfx/Dialect/TF.h"
#include "tfx/Passes.h"
#include "tfx/Transforms/Asserts.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_DROPASSERTSPASS
#include "tfx/Passes.h.inc"

namespace {

bool isAssert(Operation *op) { return op->getName().getStringRef() == "tf.Assert"; }

bool checksNumerics(Operation *op) {
  return op->getName().getStringRef().starts_with("tf.CheckNumerics") &&
         op->getNumOperands() == 1 && op->getNumResults() == 1;
}

struct DropAsserts : impl::DropAssertsPassBase<DropAsserts> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      OpBuilder builder(op);
      // An island must keep an op, and its node the edges that it has.
      if (isAssert(op))
        TF::NoOp::create(builder, op->getLoc());
      else if (checksNumerics(op))
        op->replaceAllUsesWith(TF::IdentityOp::create(
            builder, op->getLoc(), op->getResult(0).getType(), op->getOperand(0)));
      else
        return;
      op->erase();
    });
  }
};

} // namespace

size_t countAsserts(ModuleOp module) {
  size_t count = 0;
  module.walk([&](Operation *op) { count += isAssert(op) || checksNumerics(op) ? 1 : 0; });
  return count;
}

} // namespace mlir::tfx
