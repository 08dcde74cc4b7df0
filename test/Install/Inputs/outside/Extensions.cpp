#include "Extensions.h"

#include "mlir/Pass/PassManager.h"
#include "tfx/Graph/GraphPass.h"
#include "tfx/Transforms/Decompose.h"

using namespace mlir;

/// Generated from Square.td.
void populateOutsideDecompositions(RewritePatternSet &patterns);

namespace {

struct PlaceOnCpu : tfx::GraphPass {
  StringRef getName() const override { return "PlaceOnCpu"; }

  llvm::Error run(tfx::proto::GraphDef &graph) const override {
    for (tfx::proto::NodeDef &node : *graph.mutable_node())
      node.set_device("/device:CPU:0");
    return llvm::Error::success();
  }
};

} // namespace

void registerExtensions() {
  tfx::registerDecompositions(populateOutsideDecompositions);
  tfx::registerGraphPass(std::make_shared<PlaceOnCpu>());
  PassPipelineRegistration<>("place-on-cpu", "Runs PlaceOnCpu", [](OpPassManager &manager) {
    manager.addPass(tfx::createGraphOptimizationPass({std::make_shared<PlaceOnCpu>()}));
  });
}
