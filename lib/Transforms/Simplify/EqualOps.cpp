// MLIR's `-cse` is quadratic twice over: its hash leaves out regions, so all islands of a type
// collide, and it looks for writes all the way from a variable's first read to each later one.

#include "Simplify.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::tfx {
namespace {

struct Key {
  Operation *op;
  unsigned hash;
};

Key makeKey(Operation *root) {
  auto hashIfOutside = [&](Value value) {
    bool isInside =
        root->getNumRegions() && root->isAncestor(value.getParentBlock()->getParentOp());
    return isInside ? llvm::hash_code(0) : hash_value(value);
  };
  llvm::hash_code hash(0);
  root->walk([&](Operation *op) {
    hash = llvm::hash_combine(hash, OperationEquivalence::computeHash(
                                        op, hashIfOutside, OperationEquivalence::ignoreHashValue,
                                        OperationEquivalence::IgnoreLocations));
  });
  return {root, static_cast<unsigned>(hash)};
}

struct KeyInfo {
  using Pointers = DenseMapInfo<Operation *>;
  static Key getEmptyKey() { return {Pointers::getEmptyKey(), 0}; }
  static Key getTombstoneKey() { return {Pointers::getTombstoneKey(), 0}; }
  static unsigned getHashValue(Key key) { return key.hash; }
  static bool isEqual(Key lhs, Key rhs) {
    auto isOp = [](Key key) {
      return key.op != getEmptyKey().op && key.op != getTombstoneKey().op;
    };
    return lhs.op == rhs.op || (lhs.hash == rhs.hash && isOp(lhs) && isOp(rhs) &&
                                OperationEquivalence::isEquivalentTo(
                                    lhs.op, rhs.op, OperationEquivalence::IgnoreLocations));
  }
};

/// The ops without effects that come before some point, in its block and in those around it.
struct Scope {
  Operation *find(Key key) const {
    for (const Scope *scope = this; scope; scope = scope->outer)
      if (auto found = scope->ops.find(key); found != scope->ops.end())
        return found->op;
    return nullptr;
  }

  const Scope *outer = nullptr;
  DenseSet<Key, KeyInfo> ops;
};

void mergeInRegions(Operation *parent, const Scope *outer);

void mergeInBlock(Block &block, const Scope *outer) {
  auto isRead = [](auto &effect) { return isa<MemoryEffects::Read>(effect.getEffect()); };
  auto isWrite = [](auto &effect) { return isa<MemoryEffects::Write>(effect.getEffect()); };
  Scope pure{outer, {}};
  Scope readsSinceWrite;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    mergeInRegions(&op, &pure);
    auto effects = getEffectsRecursively(&op);
    if (!effects || llvm::any_of(*effects, isWrite))
      readsSinceWrite = {};
    if (!effects || !llvm::all_of(*effects, isRead) || op.getNumResults() == 0)
      continue;
    Scope &known = effects->empty() ? pure : readsSinceWrite;
    Key key = makeKey(&op);
    Operation *first = known.find(key);
    if (!first) {
      known.ops.insert(key);
      continue;
    }
    if (isa<UnknownLoc>(first->getLoc()))
      first->setLoc(op.getLoc());
    op.replaceAllUsesWith(first);
    op.erase();
  }
}

void mergeInRegions(Operation *parent, const Scope *outer) {
  for (Region &region : parent->getRegions())
    for (Block &block : region)
      mergeInBlock(block, parent->mightHaveTrait<OpTrait::IsIsolatedFromAbove>() ? nullptr : outer);
}

} // namespace

void mergeEqualOps(ModuleOp module) { mergeInRegions(module, nullptr); }

} // namespace mlir::tfx
