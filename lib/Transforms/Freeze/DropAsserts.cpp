#include "tfx/Dialect/TF.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_DROPASSERTSPASS
#include "tfx/Passes.h.inc"

namespace {

struct DropAsserts : impl::DropAssertsPassBase<DropAsserts> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      StringRef name = op->getName().getStringRef();
      OpBuilder builder(op);
      // An island must keep an op, and its node the edges that it has.
      if (name == "tf.Assert")
        TF::NoOp::create(builder, op->getLoc());
      else if (name.starts_with("tf.CheckNumerics") && op->getNumOperands() == 1 &&
               op->getNumResults() == 1)
        op->replaceAllUsesWith(TF::IdentityOp::create(
            builder, op->getLoc(), op->getResult(0).getType(), op->getOperand(0)));
      else
        return;
      op->erase();
    });
  }
};

} // namespace
} // namespace mlir::tfx
