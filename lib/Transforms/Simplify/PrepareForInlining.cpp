#include "Transforms/Utils/Editing.h"
#include "Transforms/Utils/Specializer.h"
#include "tfx/Analysis/Effects.h"
#include "tfx/Analysis/ReachableFunctions.h"
#include "tfx/Dialect/Interfaces.h"
#include "tfx/Dialect/Queries.h"
#include "tfx/Passes.h"
#include "tfx/Support/EntryNames.h"

namespace mlir::tfx {

#define GEN_PASS_DEF_PREPAREFORINLININGPASS
#include "tfx/Passes.h.inc"

namespace {

using func::FuncOp;

/// TensorFlow inlines calls and control flow before it runs a graph, so each site of a seeded op
/// has a generator of its own. Sites that name one function would share its generators.
class GeneratorSeparator {
public:
  explicit GeneratorSeparator(ModuleOp module) : module(module), symbols(module), effects(module) {}

  LogicalResult run() {
    SmallVector<FuncOp> ready;
    for (auto function : module.getOps<FuncOp>())
      if (effects.get(function) & DerivedEffects::Seeded)
        ready.push_back(function);
    if (ready.empty())
      return success();
    for (FuncOp function : ready)
      forEachSite(function, [&](Site site, FuncOp callee) {
        sites[callee].push_back(site);
        ++unvisitedSites[callee];
      });
    llvm::erase_if(ready, [&](FuncOp function) { return unvisitedSites.contains(function); });

    // Callers come first, so all copies of a site exist by then. A recursive function never comes.
    Specializer<Copy> specializer(module, symbols, "_site_");
    while (!ready.empty()) {
      FuncOp function = ready.pop_back_val();
      SmallVector<Site> own = sites.lookup(function);
      for (Site site : ArrayRef(own).drop_front(own.empty() ? 0 : 1)) {
        Copy &copy = specializer.request(function, {site.op, site.attribute.data()}).first;
        if (specializer.isOverBudget())
          return emitError(function.getLoc(),
                           "each call of a seeded op has a generator of its own, "
                           "and the copies of this function for that ")
                 << Specializer<Copy>::kOverBudget;
        if (!symbols.lookup(copy.name))
          addCopy(function, copy.name);
        retargetCall(site.op, site.attribute, function.getSymNameAttr(), copy.name);
      }
      forEachSite(function, [&](Site, FuncOp callee) {
        if (--unvisitedSites[callee] == 0)
          ready.push_back(callee);
      });
    }
    return success();
  }

private:
  struct Site {
    Operation *op;
    StringRef attribute;
  };
  struct Copy {
    FuncOp original;
    StringAttr name;
  };

  void forEachSite(FuncOp function, function_ref<void(Site, FuncOp)> visit) {
    function.getBody().walk([&](Operation *op) {
      for (const OpFlow::Call &call : OpFlow(op).calls) {
        auto callee = symbols.lookup<FuncOp>(call.callee.getRootReference());
        if (callee && (effects.get(callee) & DerivedEffects::Seeded) &&
            !TF::isSet(callee, "tf._noinline"))
          visit({op, call.attribute}, callee);
      }
    });
  }

  void addCopy(FuncOp original, StringAttr name) {
    FuncOp copy = original.clone();
    copy.setSymNameAttr(name);
    makeInternal(copy);
    symbols.insert(copy, std::next(original->getIterator()));
    forEachSite(copy, [&](Site site, FuncOp callee) { sites[callee].push_back(site); });
  }

  ModuleOp module;
  SymbolTable symbols;
  DerivedEffects effects;
  DenseMap<Operation *, SmallVector<Site>> sites;
  DenseMap<Operation *, unsigned> unvisitedSites;
};

struct PrepareForInlining : impl::PrepareForInliningPassBase<PrepareForInlining> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    correctStatelessFlags(module);
    DenseSet<Operation *> differentiated = getDifferentiatedFunctions(module);
    for (auto function : module.getOps<FuncOp>())
      if (!differentiated.contains(function))
        function->removeAttr("tf.gradient");
    if (failed(GeneratorSeparator(module).run()))
      signalPassFailure();
  }
};

} // namespace
} // namespace mlir::tfx
