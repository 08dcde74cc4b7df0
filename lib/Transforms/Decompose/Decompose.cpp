#include "DriverState.h"
#include "PatternInfo.h"
#include "UnorderedUpdates.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "tfx/Dialect/TFType.h"

namespace mlir::tfx {
namespace {

/// These say how the op's results are split over devices.
constexpr std::array<StringRef, 2> kShardings = {"_XlaSharding", "_XlaShardingV2"};

bool isInherited(StringRef name) {
  // These describe the one op or its outputs.
  static constexpr std::array<StringRef, 5> kOwn = {"_output_shapes", "_xla_inferred_shapes",
                                                    "_handle_dtypes", "_handle_shapes",
                                                    tf_type::kNodeExtra};
  if (name.starts_with("_"))
    return !llvm::is_contained(kOwn, name) && !llvm::is_contained(kShardings, name);
  return name == "device" || (name.contains('.') && name != kUniqueIndices);
}

/// Applies patterns to the ops that it is given, and to the ops that they make. MLIR's greedy
/// driver would also queue and revisit each plain op that is made.
class Driver : public DriverState {
public:
  Driver(MLIRContext *context, const FrozenRewritePatternSet &patterns)
      : rewriter(context), patterns(patterns), applicator(patterns) {
    rewriter.setListener(this);
    applicator.applyDefaultCostModel();
  }

  LogicalResult decompose(Operation *root) {
    constexpr unsigned kMaxDepth = 100;
    SmallVector<std::pair<Operation *, unsigned>> pending = {{root, 0}};
    while (!pending.empty()) {
      auto [op, depth] = pending.pop_back_val();
      Location loc = op->getLoc();
      const Pattern *pattern = rewrite(op);
      if (!pattern)
        continue;
      if (depth == kMaxDepth)
        return blame(*pattern, loc, "makes an op that leads back to it, and so never finishes");
      // The tests vouch for the built-in patterns, which saves a second round of the verifier.
      bool isTrusted = PatternInfo(*pattern).isBuiltIn();
      for (Operation *made : llvm::reverse(created)) {
        if (made->use_empty() && wouldOpBeTriviallyDead(made)) {
          forgetResults(made);
          made->erase();
        } else if (!isTrusted && failed(verify(made))) {
          return blame(*pattern, loc, "made an invalid op");
        } else if (patterns.getOpSpecificNativePatterns().contains(made->getName())) {
          pending.emplace_back(made, depth + 1);
        }
      }
    }
    return success();
  }

  DecompositionReport report;

private:
  static LogicalResult blame(const Pattern &pattern, Location loc, StringRef fault) {
    PatternInfo info(pattern);
    InFlightDiagnostic error = emitError(loc, "the pattern ") << info.getName() << " " << fault;
    error.attachNote(info.getLoc(loc.getContext())) << "the pattern is defined here";
    return error;
  }

  /// Returns the pattern that applied, if any.
  const Pattern *rewrite(Operation *op) {
    Location loc = op->getLoc();
    if (std::exchange(source, op->getRawDictionaryAttrs()) != op->getRawDictionaryAttrs())
      inherited = DictionaryAttr::getWithSorted(
          op->getContext(), llvm::filter_to_vector(source, [](NamedAttribute entry) {
            return isInherited(entry.getName());
          }));
    created.clear();
    results.clear();

    const Pattern *applied = nullptr;
    std::string reason;
    auto onStart = [&](const Pattern &) {
      conditionsMet = 0;
      refusal.reset();
      return true;
    };
    auto onFailure = [&](const Pattern &pattern) {
      if (refusal && !refusal->empty())
        reason = *refusal;
      if (options.explain)
        explain(pattern, loc);
    };
    auto onSuccess = [&](const Pattern &pattern) {
      applied = &pattern;
      return success();
    };
    if (succeeded(applicator.matchAndRewrite(op, rewriter, onStart, onFailure, onSuccess)))
      report.applied.push_back({loc, PatternInfo(*applied).getName()});
    else
      report.left.push_back({op, reason.empty() ? "no pattern covers it" : reason});
    return applied;
  }

  void explain(const Pattern &pattern, Location loc) {
    InFlightDiagnostic remark = emitRemark(loc, "passed over ") << PatternInfo(pattern).getName();
    if (refusal)
      remark << " at condition " << conditionsMet + 1 << (refusal->empty() ? "" : ": ") << *refusal;
  }

  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    created.push_back(op);
    if (TensorType shaped = inferShapedType(op, tracker))
      op->getResult(0).setType(shaped);
    if (op->getRawDictionaryAttrs().empty())
      return op->setDiscardableAttrs(inherited);
    for (NamedAttribute entry : inherited)
      if (!op->hasAttr(entry.getName()))
        op->setDiscardableAttr(entry.getName(), entry.getValue());
  }

  void notifyOperationReplaced(Operation *op, ValueRange values) override {
    // The users of a result count on its type, whatever was inferred for the new value.
    for (auto [old, value] : llvm::zip(op->getResults(), values))
      if (llvm::is_contained(created, value.getDefiningOp()) &&
          tf_type::getPlainElementType(old.getType()) ==
              tf_type::getPlainElementType(value.getType()))
        value.setType(old.getType());

    Operation *heir = values.empty() ? nullptr : values.front().getDefiningOp();
    if (llvm::is_contained(created, heir) && llvm::equal(heir->getResults(), values))
      for (StringRef name : kShardings)
        if (Attribute sharding = op->getDiscardableAttr(name))
          heir->setDiscardableAttr(name, sharding);
  }

  void notifyOperationErased(Operation *op) override {
    llvm::erase(created, op);
    forgetResults(op);
  }

  void forgetResults(Operation *op) {
    for (Value result : op->getResults())
      tracker.forget(result);
  }

  PatternRewriter rewriter;
  const FrozenRewritePatternSet &patterns;
  PatternApplicator applicator;
  DictionaryAttr source;
  DictionaryAttr inherited;
};

} // namespace

FailureOr<DecompositionReport> applyDecompositions(ArrayRef<Operation *> ops,
                                                   const FrozenRewritePatternSet &patterns,
                                                   const DecompositionOptions &options) {
  if (ops.empty())
    return DecompositionReport();
  DenseMap<Operation *, StringRef> unordered = orderUpdates(ops);
  Driver driver(ops.front()->getContext(), patterns);
  driver.options = options;
  for (Operation *op : ops) {
    if (StringRef reason = unordered.lookup(op); !reason.empty())
      driver.report.left.push_back({op, reason.str()});
    else if (failed(driver.decompose(op)))
      return failure();
  }
  return std::move(driver.report);
}

} // namespace mlir::tfx
