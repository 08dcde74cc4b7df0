// The shapes of an op that has no rule. A copy of it, alone in a module and with results of any
// shape, is lowered or decomposed, and shows them.

#include "PatternShapes.h"

#include "BackEnd.h"
#include "Rewrite/PatternRunner.h"
#include "Transforms/Shapes/ShapeInference.h"
#include "Words.h"
#include "tfx/Dialect/Queries.h"
#include "tfx/Passes.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_INFERSHAPESBYPATTERNSPASS
#include "tfx/Passes.h.inc"

namespace lowering {
namespace {

class ShapeTrials {
public:
  struct Finding {
    /// Empty unless each result has a static shape.
    SmallVector<TF::Shape, 1> shapes = {};
    Refusal refusal = {};
  };

  LogicalResult choosePatterns(MLIRContext *context) {
    return runner.choose(context, {.backEnd = &getBackEnd()});
  }

  LogicalResult infer(ModuleOp module) {
    return shapes::inferShapes(module, /*dropsStaleShapes=*/true, {}, [&](TF::ShapeQuery &query) {
      if (!lacksShapeRule(query.op))
        return;
      Finding found = find(query);
      for (auto [result, shape] : llvm::zip(query.results, found.shapes))
        result.shape = shape;
      if (depth == 0)
        findings[query.op] = std::move(found);
    });
  }

  /// Of each op, as its function was last evaluated.
  DenseMap<Operation *, Finding> findings;

private:
  Finding find(const TF::ShapeQuery &query) {
    // Decompositions may lead to one another in a circle.
    constexpr unsigned kMaxDepth = 8;
    if (depth == kMaxDepth || !llvm::all_of(query.operands, [](const TF::ValueKnowledge &operand) {
          return operand.shape.isStatic();
        }))
      return {};
    llvm::SaveAndRestore deeper(depth, depth + 1);
    // A constant of equal numbers leaves no trace of its shape in a formula, so they come second.
    Finding found = tryPatterns(query, /*withIntegers=*/false);
    return found.shapes.empty() ? tryPatterns(query, /*withIntegers=*/true) : found;
  }

  static func::FuncOp copyInto(ModuleOp module, const TF::ShapeQuery &query, bool withIntegers) {
    Location loc = query.op->getLoc();
    auto builder = OpBuilder::atBlockEnd(module.getBody());
    auto function = func::FuncOp::create(builder, loc, "trial", builder.getFunctionType({}, {}));
    Block *body = function.addEntryBlock();
    builder.setInsertionPointToEnd(body);
    Operation *copy = query.op->clone();
    for (auto [use, knowledge] : llvm::zip(copy->getOpOperands(), query.operands)) {
      ElementsAttr constant = withIntegers ? knowledge.getConstant() : nullptr;
      use.set(constant && constant.getElementType().isInteger()
                  ? Value(TF::ConstOp::create(builder, loc, constant))
                  : body->addArgument(knowledge.shape.toType(elementOf(use.get())), loc));
    }
    for (Value result : copy->getResults())
      result.setType(UnrankedTensorType::get(elementOf(result)));
    copy->setDiscardableAttr(kOnTrial, builder.getUnitAttr());
    func::ReturnOp::create(builder, loc, builder.insert(copy)->getResults());
    function.setType(builder.getFunctionType(body->getArgumentTypes(), copy->getResultTypes()));
    return function;
  }

  static Finding fallShort(const std::string &why) {
    return {.refusal = {Refusal::Kind::PatternFallsShort, "it has no shape rule, and " + why}};
  }

  Finding tryPatterns(const TF::ShapeQuery &query, bool withIntegers) {
    std::string fault;
    ScopedDiagnosticHandler quiet(query.op->getContext(), [&](Diagnostic &message) {
      fault = fault.empty() ? message.str() : fault;
    });
    OwningOpRef<ModuleOp> module = ModuleOp::create(query.op->getLoc());
    func::FuncOp function = copyInto(*module, query, withIntegers);
    auto isOther = [&](OperationName name) { return name != query.op->getName(); };
    std::optional<DecompositionReport> report =
        runner.rewrite({*module}, {.isLegal = isOther, .usersFirst = true, .verifiesNewOps = false},
                       /*trace=*/false);
    if (report && !report->left.empty())
      return {.refusal = report->left.front().refusal};
    auto isFound = [&] {
      return llvm::all_of(function.front().back().getOperandTypes(), hasStaticShape);
    };
    if (!report || (!isFound() && failed(infer(*module))))
      return fallShort(fault);
    if (!isFound())
      return fallShort("its decomposition leaves a size open; end that with a Reshape");
    return {llvm::map_to_vector<1>(function.front().back().getOperandTypes(), TF::Shape::of)};
  }

  PatternRunner runner;
  unsigned depth = 0;
};

} // namespace

bool lacksShapeRule(Operation *op) {
  auto isPlain = [](Type type) { return isa<TensorType>(type) && hasPlainElements(type); };
  const TF::OpSignature *signature = TF::findSignatureOf(op);
  return isa_and_nonnull<TF::TFDialect>(op->getDialect()) && op->getNumResults() != 0 &&
         op->getNumRegions() == 0 && !isa<TF::ShapeRuleOpInterface, TF::ConstOp>(op) &&
         !(signature && (signature->flags & TF::OpSignature::Elementwise)) &&
         OpFlow(op).calls.empty() && allTypes(op, isPlain);
}

FailureOr<SmallVector<DecompositionReport::LeftOp>> inferShapesByPatterns(ModuleOp module) {
  SmallVector<DecompositionReport::LeftOp> unproven;
  if (!TF::containsOp(module, lacksShapeRule))
    return unproven;
  ShapeTrials trials;
  if (failed(trials.choosePatterns(module.getContext())) || failed(trials.infer(module)))
    return failure();
  module.walk([&](Operation *op) {
    if (ShapeTrials::Finding found = trials.findings.lookup(op);
        lacksShapeRule(op) && found.shapes.empty())
      unproven.push_back({op, found.refusal});
  });
  return unproven;
}

void stateResultShapes(OpBuilder &builder, Operation *op, ArrayRef<Value> shapes) {
  if (shapes.size() != op->getNumResults())
    return drr::reportFault(builder, "does not state one shape for each result");
  for (auto [result, sizes] : llvm::zip(op->getResults(), shapes)) {
    Integers shape = getKnown(builder, sizes);
    if (llvm::any_of(shape, [](int64_t size) { return size < 0; }))
      return drr::reportFault(builder, "states a negative size");
    if (op->hasAttr(kOnTrial))
      result.setType(RankedTensorType::get(shape, elementOf(result)));
    else if (!llvm::equal(shapeOf(builder, result), shape))
      drr::reportFault(builder, "states another shape than the op's rule gives");
  }
}

} // namespace lowering

namespace {

struct InferShapesByPatterns : impl::InferShapesByPatternsPassBase<InferShapesByPatterns> {
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    lowering::getBackEnd().insertDialects(registry);
  }

  void runOnOperation() override {
    if (failed(lowering::inferShapesByPatterns(getOperation())))
      signalPassFailure();
  }
};

} // namespace
} // namespace mlir::tfx
