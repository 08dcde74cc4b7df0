#include "Export.h"
#include "Runner.h"
#include "mlir/IR/Verifier.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFDevice.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Dialect/TFL.h"
#include "tfx/Dialect/TFSavedModel.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_GRAPHOPTIMIZATIONPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace graph;
using func::FuncOp;

std::unique_ptr<llvm::cl::list<std::string>> &graphPassesFlag() {
  static std::unique_ptr<llvm::cl::list<std::string>> flag;
  return flag;
}

bool isEntryPoint(FuncOp function) {
  return function.getSymName() == "main" || tf_saved_model::isExported(function) ||
         function->hasAttr(tf_saved_model::kEntryFunction);
}

/// The functions that each take a turn as the graph.
SmallVector<StringAttr> findGraphs(ModuleOp module) {
  DenseSet<StringAttr> called;
  for (auto function : module.getOps<FuncOp>())
    called.insert_range(getReferencedNames(function));
  SmallVector<StringAttr> entries;
  SmallVector<StringAttr> others;
  for (auto function : module.getOps<FuncOp>())
    if (function.isPublic() && !function.isExternal() &&
        !called.contains(function.getSymNameAttr()))
      (isEntryPoint(function) ? entries : others).push_back(function.getSymNameAttr());
  return entries.empty() ? others : entries;
}

/// Removes the node that stands for the control results, and returns their names.
std::vector<std::string> takeControlOutputs(proto::GraphDef &graph) {
  std::vector<std::string> names;
  NodeDefs &nodes = *graph.mutable_node();
  auto sink = llvm::find_if(nodes, [](const auto &node) { return node.name() == kControlSink; });
  if (sink == nodes.end())
    return names;
  for (StringRef input : sink->input())
    names.push_back(input.ltrim('^').split(':').first.str());
  nodes.erase(sink);
  return names;
}

/// Gives `function` the new body, and keeps what the GraphDef did not hold.
void takeBody(FuncOp function, FuncOp imported, bool isGraph) {
  if (function.getFunctionType() != imported.getFunctionType()) {
    function.setFunctionType(imported.getFunctionType());
    function.setArgAttrsAttr(imported.getArgAttrsAttr());
    function.setResAttrsAttr(imported.getResAttrsAttr());
  }
  function.getBody().takeBody(imported.getBody());
  if (isGraph)
    return;
  for (NamedAttribute attr : imported->getDiscardableAttrs())
    function->setAttr(attr.getName(), attr.getValue());
  if (!isEntryPoint(function))
    function.setPrivate();
}

/// New functions go last, in the order that they are first referred to.
void merge(ModuleOp module, ModuleOp imported, FuncOp graph) {
  SymbolTable symbols(module);
  auto all = llvm::to_vector(imported.getOps<FuncOp>());
  SetVector<FuncOp> functions(llvm::from_range, getReachableFunctions({all.front()}));
  functions.insert_range(all);
  for (FuncOp function : functions) {
    if (auto old = symbols.lookup<FuncOp>(function.getSymName()))
      takeBody(old, function, old == graph);
    else
      function->moveBefore(module.getBody(), module.getBody()->end());
  }
}

class GraphOptimization : public impl::GraphOptimizationPassBase<GraphOptimization> {
public:
  using Base::Base;

  std::vector<std::shared_ptr<const GraphPass>> ownPasses;

private:
  Error runPasses(proto::GraphDef &graph) {
    for (const auto &pass : ownPasses)
      if (Error failure = runGraphPass(*pass, graph))
        return failure;
    if (graphPasses.empty() && ownPasses.empty() && graphPassesFlag())
      return runGraphPasses(*graphPassesFlag(), graph);
    return runGraphPasses(graphPasses, graph);
  }

  LogicalResult roundTrip(ModuleOp module, FuncOp entry) {
    proto::GraphDef graph;
    Origins origins;
    if (failed(exportModule(module, entry, graph, &origins)))
      return failure();
    if (Error failure = keepOrderOfNodes(graph, [&] { return runPasses(graph); }))
      return emitError(module.getLoc(), toString(std::move(failure)));
    ImportOptions options;
    options.graphAsFunction = true;
    options.controlOutputs = takeControlOutputs(graph);
    OwningOpRef<ModuleOp> imported = importModule(graph, entry.getLoc(), options, &origins);
    if (!imported)
      return failure();
    if (cast<FuncOp>(imported->getBody()->front()).getFunctionType() != entry.getFunctionType())
      return emitError(entry.getLoc(), "the graph passes changed the signature of the function");
    merge(module, *imported, entry);
    return success();
  }

  // Works on a copy, so that the module is unchanged after an error.
  void runOnOperation() override {
    OwningOpRef<ModuleOp> module = getOperation().clone();
    // The export would keep their values, but not their structure.
    WalkResult placed = module->walk<WalkOrder::PreOrder>([](Operation *op) -> WalkResult {
      if (isa_and_nonnull<tf_device::TFDeviceDialect>(op->getDialect()))
        return emitError(op->getLoc(), "a GraphDef cannot hold '") << op->getName() << "'";
      return WalkResult::advance();
    });
    if (placed.wasInterrupted() || failed(lowerToGraphOps(*module)))
      return signalPassFailure();

    // A function's leading call_once ops wait in a block of their own.
    SmallVector<std::pair<FuncOp, std::unique_ptr<Block>>> calls;
    for (auto function : module->getOps<FuncOp>()) {
      Block &aside = *calls.emplace_back(function, std::make_unique<Block>()).second;
      while (!function.isExternal() && isa<TFL::CallOnceOp>(function.front().front()))
        function.front().front().moveBefore(&aside, aside.end());
    }

    SmallVector<StringAttr> graphs = findGraphs(*module);
    if (graphs.empty()) {
      emitError(module->getLoc(), "the module has no public function to make a graph of");
      return signalPassFailure();
    }
    for (StringAttr name : graphs)
      if (failed(roundTrip(*module, module->lookupSymbol<FuncOp>(name))))
        return signalPassFailure();

    for (auto &[function, aside] : calls)
      if (!aside->empty())
        function.front().getOperations().splice(function.front().begin(), aside->getOperations());
    if (failed(verify(*module)))
      return signalPassFailure();
    getOperation().getBodyRegion().takeBody(module->getBodyRegion());
  }
};

} // namespace

std::unique_ptr<Pass>
createGraphOptimizationPass(std::vector<std::shared_ptr<const GraphPass>> passes) {
  auto pass = std::make_unique<GraphOptimization>();
  pass->ownPasses = std::move(passes);
  return pass;
}

void registerGraphPassesFlag() {
  graphPassesFlag() = std::make_unique<llvm::cl::list<std::string>>(
      "graph-passes", llvm::cl::CommaSeparated, llvm::cl::value_desc("names"),
      llvm::cl::desc("The passes of -run-tf-graph-optimization, where it names none"));
}

} // namespace mlir::tfx
