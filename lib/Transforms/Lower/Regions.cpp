// Leaves nothing between the ops of a program but regions, so that lists and loops can be followed.

#include "tfx/Dialect/TF.h"
#include "tfx/Passes.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_CONTROLFLOWTOREGIONSPASS
#include "tfx/Passes.h.inc"

namespace {

func::FuncOp findCallee(Attribute name, const SymbolTable &symbols) {
  return symbols.lookup<func::FuncOp>(cast<SymbolRefAttr>(name).getRootReference());
}

/// A call can stand for no other function.
bool givesTensors(Attribute name, const SymbolTable &symbols) {
  return llvm::all_of(findCallee(name, symbols).getResultTypes(), llvm::IsaPred<TensorType>);
}

void fillWithCall(Region &region, Attribute name, const SymbolTable &symbols, bool takesArguments,
                  ValueRange captured) {
  Operation *op = region.getParentOp();
  OpBuilder builder(op);
  Block *block = builder.createBlock(&region);
  if (takesArguments)
    for (Type type : op->getResultTypes())
      block->addArgument(type, op->getLoc());
  func::FuncOp callee = findCallee(name, symbols);
  auto call = TF::LegacyCallOp::create(builder, op->getLoc(), callee.getResultTypes(),
                                       takesArguments ? block->getArguments() : captured,
                                       cast<SymbolRefAttr>(name), BoolAttr());
  TF::YieldOp::create(builder, op->getLoc(), call.getResults());
}

struct ControlFlowToRegions : impl::ControlFlowToRegionsPassBase<ControlFlowToRegions> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    getOperation().walk([&](Operation *op) {
      for (StringRef name :
           {"device", "_noinline", "_XlaMustCompile", "tf._noinline", "tf._XlaMustCompile"})
        op->removeDiscardableAttr(name);
      SmallVector<Attribute> callees;
      if (auto choice = dyn_cast<TF::IfOp>(op))
        callees = {choice.getThenBranchAttr(), choice.getElseBranchAttr()};
      else if (auto choice = dyn_cast<TF::CaseOp>(op))
        callees.assign(choice.getBranches().getValue());
      else if (auto loop = dyn_cast<TF::WhileOp>(op))
        callees = {loop.getCondAttr(), loop.getBodyAttr()};
      else
        return;
      if (!llvm::all_of(callees, [&](Attribute name) { return givesTensors(name, symbols); }))
        return;

      bool isLoop = isa<TF::WhileOp>(op);
      OperationState state(op->getLoc(), (op->getName().getStringRef() + "Region").str(),
                           isLoop ? op->getOperands() : op->getOperands().take_front(),
                           op->getResultTypes());
      for (StringRef name : {"is_stateless", "parallel_iterations", "shape_invariant"})
        if (Attribute value = op->getAttr(name))
          state.addAttribute(name, value);
      for (size_t count = 0; count < callees.size(); ++count)
        state.addRegion();
      Operation *made = OpBuilder(op).create(state);
      for (auto [region, callee] : llvm::zip(made->getRegions(), callees))
        fillWithCall(region, callee, symbols, isLoop,
                     isLoop ? ValueRange() : op->getOperands().drop_front());
      op->replaceAllUsesWith(made);
      op->erase();
    });
  }
};

} // namespace
} // namespace mlir::tfx
