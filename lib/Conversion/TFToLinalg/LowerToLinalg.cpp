// Applies td/Lowering, and gives the result the types and the constants of stock MLIR.

#include "BackEnd.h"
#include "Checks.h"
#include "ControlFlow.h"
#include "IreeForms.h"
#include "LeftOps.h"
#include "PatternShapes.h"
#include "Rewrite/PatternRunner.h"
#include "Words.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"
#include "tfx/Passes.h"
#include "tfx/Support/EntryNames.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_LOWERTOLINALGPASS
#include "tfx/Passes.h.inc"

namespace {

using namespace lowering;

bool isStaticAndPlain(Type type) { return hasStaticShape(type) && hasPlainElements(type); }

/// Spares every formula the case that its result has no element.
struct NothingToCompute : RewritePattern {
  NothingToCompute(StringRef name, MLIRContext *context)
      : RewritePattern(name, /*benefit=*/1000, context) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    auto isEmpty = [](Type type) {
      return isStaticAndPlain(type) && cast<TensorType>(type).getNumElements() == 0;
    };
    if (op->getNumResults() == 0 || !llvm::all_of(op->getResultTypes(), isEmpty))
      return failure();
    rewriter.replaceOp(op, llvm::map_to_vector(op->getResults(), [&](Value result) {
                         return blank(rewriter, op->getLoc(), result);
                       }));
    return success();
  }
};

/// The names of inputs, outputs and variables stay, for the caller.
bool isOnlyForTensorFlow(StringRef attribute) {
  return attribute != "tf.entry_function" && attribute != "tf.resource_name" &&
         (attribute.starts_with("tf") || attribute.starts_with("_") || attribute == "device");
}

/// The same bytes, which are not copied if they are a resource.
ElementsAttr retype(ElementsAttr value, Type element) {
  auto type = value.getShapedType().clone(element);
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    return DenseResourceElementsAttr::get(type, resource.getRawHandle());
  auto dense = cast<DenseElementsAttr>(value);
  if (!dense.getElementType().isInteger(1))
    return dense.bitcast(element);
  return dense.mapValues(element, [](const APInt &bit) { return bit.zext(8); });
}

void lowerConstant(TF::ConstOp op) {
  // MLIR prints more booleans than this in hex, which later versions read in another way.
  constexpr int64_t kMostSpeltOut = 100;
  OpBuilder builder(op);
  Location loc = op.getLoc();
  ElementsAttr value = op.getValue();
  bool isPacked =
      value.getElementType().isInteger(1) && !value.isSplat() && value.size() > kMostSpeltOut;
  Value made = arith::ConstantOp::create(builder, loc,
                                         isPacked ? retype(value, builder.getI8Type()) : value);
  if (isPacked)
    made = filled(builder, loc, made, convert(builder, loc, made, builder.getI1Type()));
  op.replaceAllUsesWith(made);
  op.erase();
}

void makeSignless(ModuleOp module) {
  // Without it, IREE gives the caller signed numbers.
  SmallVector<std::tuple<func::FuncOp, size_t, Type>> encodings;
  for (auto function : module.getOps<func::FuncOp>())
    for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
      if (function.isPublic() && getElementTypeOrSelf(type).isUnsignedInteger())
        encodings.emplace_back(function, index, type);

  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [](IntegerType type) { return IntegerType::get(type.getContext(), type.getWidth()); });
  replacer.addReplacement([&](Attribute value) -> AttrTypeReplacer::ReplaceFnResult<Attribute> {
    if (auto number = dyn_cast<IntegerAttr>(value))
      return std::pair(IntegerAttr::get(replacer.replace(number.getType()), number.getValue()),
                       WalkResult::skip());
    if (auto tensor = dyn_cast<ElementsAttr>(value))
      return std::pair(tensor.getElementType().isUnsignedInteger()
                           ? retype(tensor, replacer.replace(tensor.getElementType()))
                           : tensor,
                       WalkResult::skip());
    return std::nullopt;
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true, /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  for (auto [function, index, type] : encodings)
    function.setResultAttr(index, "iree.abi.encoding", TypeAttr::get(type));
}

void eraseDeadOps(Region &region) {
  for (Block &block : region) {
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
      if (isOpTriviallyDead(&op) && !isa<SymbolOpInterface>(op))
        op.erase();
      else if (isa<linalg::GenericOp>(op) || !isa<linalg::LinalgOp>(op))
        llvm::for_each(op.getRegions(), eraseDeadOps);
    }
  }
}

struct LowerToLinalg : impl::LowerToLinalgPassBase<LowerToLinalg> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    getBackEnd().insertDialects(registry);
  }

  LogicalResult initialize(MLIRContext *context) override {
    return runner.choose(context, {.only = *only, .skip = *skip, .backEnd = &getBackEnd()},
                         [&](RewritePatternSet &patterns) {
                           for (StringRef name : getBackEnd().loweredOps)
                             patterns.add<NothingToCompute>(name, context);
                         });
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    std::optional<SmallVector<DecompositionReport::LeftOp>> unproven =
        inferShapesByPatterns(module);
    if (!unproven)
      return signalPassFailure();
    for (const auto &[op, refusal] : *unproven)
      leave(op, refusal);
    module.walk([](Operation *op) {
      if (isa<TF::IdentityNOp>(op) && op->getOperandTypes() == op->getResultTypes())
        op->replaceAllUsesWith(op->getOperands());
      if (isa<TF::NoOp, TF::IdentityNOp>(op) && op->use_empty())
        return op->erase();
      if (auto constant = dyn_cast<TF::ConstOp>(op);
          constant && llvm::none_of(op->getUsers(), llvm::IsaPred<func::ReturnOp>))
        constant.getResult().setType(cast<TensorType>(constant.getValue().getType()));
      dropAttrs(op, isOnlyForTensorFlow);
    });
    lowerAsserts(module);
    lowerControlFlow(module);
    eraseDeadOps(module.getBodyRegion());

    auto isLegal = [](OperationName name) {
      return name.getDialectNamespace() != "tf" ||
             llvm::is_contained({TF::ConstOp::getOperationName(), TF::YieldOp::getOperationName()},
                                name.getStringRef());
    };
    DecompositionOptions options = {
        .explain = explain, .isLegal = isLegal, .usersFirst = true, .verifiesNewOps = false};
    std::optional<DecompositionReport> report = runner.rewrite({module}, options, trace);
    if (!report)
      return signalPassFailure();
    eraseDeadOps(module.getBodyRegion());
    if (failed(reportLeftOps(module, report->left)))
      return signalPassFailure();
    module.walk(lowerConstant);
    copySingleElements(module);
    eraseDeadOps(module.getBodyRegion());
    makeSignless(module);

    gatherSkippedElements(module);
    readThroughViews(module);
    dropChecks(module, /*onlyProven=*/!dropAsserts);
    // IREE will merge equal ops, and what it then gets wrong depends on what they share.
    IRRewriter rewriter(&getContext());
    DominanceInfo dominance(module);
    eraseDeadOps(module.getBodyRegion());
    eliminateCommonSubExpressions(rewriter, dominance, module);
    avoidUpdatesInPlace(module);
    gatherSkippedElements(module);
    readThroughViews(module);
    mendLoopNests(module);
    useStartsInLoops(module);
    expandMissingFunctions(module);
    eraseDeadOps(module.getBodyRegion());
  }

  PatternRunner runner;
};

} // namespace

} // namespace mlir::tfx
