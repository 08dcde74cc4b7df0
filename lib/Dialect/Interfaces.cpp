#include "tfx/Dialect/Interfaces.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "tfx/Dialect/TFType.h"

#include "tfx/Dialect/Interfaces.op-interface.cpp.inc"

namespace mlir::tfx {

static OperandRange yielded(Region &region) { return region.front().back().getOperands(); }

OpFlow::OpFlow(Operation *op) : op(op) {
  if (auto described = dyn_cast<HandleFlowOpInterface>(op)) {
    described.describeFlow(*this);
  } else if (auto direct = dyn_cast<CallOpInterface>(op)) {
    Attribute callee = dyn_cast<SymbolRefAttr>(direct.getCallableForCallee());
    for (StringAttr name : op->getName().getAttributeNames())
      if (callee && op->getAttr(name) == callee)
        call(name, direct.getArgOperands());
  } else if (isa<RegionBranchOpInterface>(op)) {
    branchBetweenRegions();
  } else if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    for (auto [index, block] : llvm::enumerate(op->getSuccessors()))
      forward(branch.getSuccessorOperands(index).getForwardedOperands(), block->getArguments());
  }
}

void OpFlow::forward(OperandRange from, ValueRange to) {
  if (from.size() == to.size())
    edges.push_back({from, to});
  else
    countsMatch = false;
}

void OpFlow::yield(MutableArrayRef<Region> regions, ValueRange to) {
  for (Region &region : regions)
    forward(yielded(region), to);
}

void OpFlow::yieldInTurn(MutableArrayRef<Region> regions) {
  ValueRange rest = op->getResults();
  for (Region &region : regions) {
    ValueRange part = rest.take_front(yielded(region).size());
    forward(yielded(region), part);
    rest = rest.drop_front(part.size());
  }
  countsMatch &= rest.empty();
}

void OpFlow::call(StringRef attribute, OperandRange operands) {
  Attribute value = op->getAttr(attribute);
  auto list = dyn_cast_or_null<ArrayAttr>(value);
  for (Attribute entry : list ? list.getValue() : ArrayRef(value))
    if (auto callee = dyn_cast_or_null<SymbolRefAttr>(entry))
      calls.push_back({attribute, callee, operands, operands, op->getResults()});
}

// A loop's result stands for every value that its slot holds in some iteration.
void OpFlow::loop(StringRef condAttribute, StringRef bodyAttribute) {
  ValueRange slots = op->getResults();
  forward(op->getOperands(), slots);
  auto callee = [&](StringRef attribute) { return op->getAttrOfType<SymbolRefAttr>(attribute); };
  calls.push_back({condAttribute, callee(condAttribute), op->getOperands(), slots, std::nullopt});
  calls.push_back({bodyAttribute, callee(bodyAttribute), op->getOperands(), slots, slots});
}

// As in a functional loop, a position stands for every value that it holds in any of the regions.
void OpFlow::branchBetweenRegions() {
  auto branch = cast<RegionBranchOpInterface>(op);
  SmallVector<OperandRange> sources;
  SmallVector<ValueRange, 3> targets = {op->getResults()};
  for (RegionBranchPoint point : branch.getAllRegionBranchPoints()) {
    SmallVector<RegionSuccessor> successors;
    branch.getSuccessorRegions(point, successors);
    for (RegionSuccessor successor : successors) {
      ValueRange inputs = successor.getSuccessorInputs();
      if (inputs.empty())
        continue;
      if (!llvm::is_contained(targets, inputs))
        targets.push_back(inputs);
      OperandRange source = branch.getSuccessorOperands(point, successor);
      if (sources.empty() || sources.back().getBase() != source.getBase())
        sources.push_back(source);
    }
  }
  for (OperandRange source : sources)
    for (ValueRange target : targets)
      forward(source, target);
}

LogicalResult verifyFlowCounts(Operation *op) {
  if (!OpFlow(op).countsMatch)
    return op->emitOpError("passes on a different number of values than its results or regions "
                           "take");
  return success();
}

static LogicalResult verifyPassedTypes(Operation *op, TypeRange from, TypeRange to,
                                       Operation *callee) {
  for (auto [index, source, target] : llvm::enumerate(from, to)) {
    if (tf_type::areCastCompatible(source, target))
      continue;
    InFlightDiagnostic error = op->emitOpError("cannot pass value #")
                               << index << " of type " << source << " on as " << target;
    if (callee)
      error.attachNote(callee->getLoc()) << "the function is defined here";
    return error;
  }
  return success();
}

LogicalResult verifyCallees(Operation *op, SymbolTableCollection &tables, CalleeCheck check) {
  OpFlow flow(op);
  if (!flow.countsMatch)
    return verifyFlowCounts(op);
  for (const OpFlow::Call &call : flow.calls) {
    auto callee = tables.lookupNearestSymbolFrom<func::FuncOp>(op, call.callee);
    if (!callee)
      return op->emitOpError("'") << call.attribute << "' attribute refers to an undefined "
                                  << "function: " << call.callee.getLeafReference().getValue();
    auto mismatch = [&](StringRef what, size_t expected, size_t found) -> LogicalResult {
      InFlightDiagnostic error = op->emitOpError("needs ") << call.callee << " to have " << expected
                                                           << " " << what << ", not " << found;
      error.attachNote(callee.getLoc()) << "the function is defined here";
      return error;
    };
    if (check >= CalleeCheck::Arguments && callee.getNumArguments() != call.arguments.size())
      return mismatch("arguments", call.arguments.size(), callee.getNumArguments());
    size_t results = call.results ? call.results->size() : 1;
    if (check >= CalleeCheck::Signature && callee.getNumResults() != results)
      return mismatch("results", results, callee.getNumResults());
    if (check >= CalleeCheck::Signature &&
        (failed(
             verifyPassedTypes(op, call.operands.getTypes(), callee.getArgumentTypes(), callee)) ||
         (call.results &&
          failed(verifyPassedTypes(op, callee.getResultTypes(), *call.results, callee)))))
      return failure();
  }
  // The values of a loop with `shape_invariant` may change their shapes.
  for (auto [from, to] : flow.edges)
    if (!op->hasAttr("shape_invariant") &&
        failed(verifyPassedTypes(op, from.getTypes(), to, nullptr)))
      return failure();
  return success();
}

} // namespace mlir::tfx
