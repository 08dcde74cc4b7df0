#include "Simplify.h"
#include "Transforms/Utils/Editing.h"
#include "mlir/IR/Matchers.h"
#include "tfx/Analysis/CallSites.h"
#include "tfx/Dialect/TF.h"

namespace mlir::tfx {
namespace {

using func::FuncOp;

/// Equal constants, placed alike.
using Copies = SmallVector<TF::ConstOp, 1>;

SmallVector<Copies> findRepeatedWeights(ModuleOp module) {
  llvm::MapVector<Attribute, Copies> all;
  for (auto function : module.getOps<FuncOp>()) {
    function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
      Attribute placed;
      if (auto constant = dyn_cast<TF::ConstOp>(op); constant && isWeight(constant.getValue()) &&
                                                     matchPattern(op, m_Constant(&placed)) &&
                                                     !tf_type::isRef(constant.getType()))
        all[placed].push_back(constant);
      // A constant stays in its island or cluster.
      return isa<RegionBranchOpInterface>(op) ? WalkResult::advance() : WalkResult::skip();
    });
  }
  return llvm::filter_to_vector(llvm::make_second_range(all),
                                [](const Copies &copies) { return copies.size() > 1; });
}

class WeightSharer {
public:
  WeightSharer(ModuleOp module, SmallVector<Copies> weights)
      : sites(module), weights(std::move(weights)) {}

  void run() {
    for (auto [index, copies] : llvm::enumerate(weights))
      findHolders(index, copies);
    for (auto &[function, indices] : held)
      define(function, indices);
    for (Operation *site : changedSites)
      passWeights(site);
    for (auto [index, copies] : llvm::enumerate(weights))
      for (TF::ConstOp copy : copies)
        replace(copy, values[{copy->getParentOfType<FuncOp>(), index}]);
  }

private:
  bool takesWeights(FuncOp function) const {
    return sites.isEditable(function) && !sites.getSites(function).empty();
  }

  /// The functions that use the weight, their callers, and the other functions of those calls.
  void findHolders(size_t index, const Copies &copies) {
    SetVector<FuncOp> holders;
    for (TF::ConstOp copy : copies)
      holders.insert(copy->getParentOfType<FuncOp>());
    bool isLocal = holders.size() == 1;
    for (size_t next = 0; next < holders.size(); ++next) { // NOLINT(modernize-loop-convert): grows
      bool isArgument = !isLocal && takesWeights(holders[next]);
      held[holders[next]].emplace_back(index, isArgument);
      for (Operation *site : isArgument ? sites.getSites(holders[next]) : ArrayRef<Operation *>()) {
        changedSites.insert(site);
        holders.insert(site->getParentOfType<FuncOp>());
        for (const OpFlow::Call &call : OpFlow(site).calls)
          holders.insert(sites.getCallee(call));
      }
    }
  }

  void define(FuncOp function, ArrayRef<std::pair<size_t, bool>> indices) {
    auto builder = OpBuilder::atBlockBegin(&function.front());
    SmallVector<Type> types;
    for (auto [index, isArgument] : indices)
      if (isArgument)
        types.push_back(weights[index].front().getValue().getType());
    ValueRange arguments = appendArguments(function, types);
    auto loop = types.empty() ? nullptr : dyn_cast<TF::WhileOp>(sites.getSites(function).front());
    if (loop && loop.getBody() == function.getSymName())
      appendReturned(function, arguments);

    for (auto [index, isArgument] : indices) {
      Value &value = values[{function, index}];
      if (isArgument) {
        value = arguments.front();
        arguments = arguments.drop_front();
        continue;
      }
      auto constant = cast<TF::ConstOp>(builder.clone(*weights[index].front()));
      value = constant;
      value.setType(constant.getValue().getType());
    }
  }

  void passWeights(Operation *site) {
    SmallVector<Value> passed;
    for (auto [index, isArgument] : held[sites.getCallee(OpFlow(site).calls.front())])
      if (isArgument)
        passed.push_back(values[{site->getParentOfType<FuncOp>(), index}]);
    appendOperands(site, passed);
    if (isa<TF::WhileOp>(site))
      appendResults(site, ValueRange(passed).getTypes());
  }

  static void replace(TF::ConstOp copy, Value shared) {
    // A Cast would be folded into a constant of its own again.
    OpBuilder builder(copy);
    if (shared.getType() != copy.getType())
      shared = TF::IdentityOp::create(builder, copy.getLoc(), copy.getType(), shared);
    copy.getOutput().replaceAllUsesWith(shared);
    copy.erase();
  }

  CallSites sites;
  SmallVector<Copies> weights;
  /// For each function, its weights in their order, and whether each is an argument.
  llvm::MapVector<FuncOp, SmallVector<std::pair<size_t, bool>>> held;
  SetVector<Operation *> changedSites;
  DenseMap<std::pair<Operation *, size_t>, Value> values;
};

} // namespace

bool shareWeights(ModuleOp module) {
  SmallVector<Copies> weights = findRepeatedWeights(module);
  if (weights.empty())
    return false;
  WeightSharer(module, std::move(weights)).run();
  return true;
}

} // namespace mlir::tfx
