#ifndef TFX_LIB_TRANSFORMS_UTILS_SPECIALIZER_H
#define TFX_LIB_TRANSFORMS_UTILS_SPECIALIZER_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

#include <deque>
#include <map>

namespace mlir::tfx {

/// The copies of functions that a pass wants, one for each key, with their names and a budget. A
/// `Copy` has the members `original` and `name`, and whatever else the pass notes about it.
template <typename Copy>
class Specializer {
public:
  using Key = std::vector<const void *>;

  static constexpr StringRef kOverBudget = "would be over 100 times the size of the module";

  /// The copies are named like their originals, then `infix` and a number.
  Specializer(ModuleOp module, const SymbolTable &symbols, StringRef infix)
      : symbols(symbols), infix(infix), budget(1'000'000 + (100 * sizeOf(module))) {}

  /// Also returns whether the copy is new.
  std::pair<Copy &, bool> request(func::FuncOp original, Key key) {
    Copy *&copy = known[{original, std::move(key)}];
    if (copy)
      return {*copy, false};
    copy = &copies.emplace_back();
    copy->original = original;
    do
      copy->name = StringAttr::get(original.getContext(),
                                   original.getSymName() + infix + Twine(counts[original]++));
    while (symbols.lookup(copy->name));
    budget -= sizeOf(original);
    return {*copy, true};
  }

  /// Each copy once, in the order of the requests; then null.
  Copy *takeNext() { return numTaken < copies.size() ? &copies[numTaken++] : nullptr; }

  /// Nested calls can double the number of copies at each level.
  bool isOverBudget() const { return budget < 0; }

  std::deque<Copy> copies;

private:
  static int64_t sizeOf(Operation *root) {
    int64_t size = 0;
    root->walk([&](Block *block) {
      size += block->getNumArguments();
      for (Operation &op : *block)
        size += 1 + op.getNumOperands();
    });
    return size;
  }

  const SymbolTable &symbols;
  StringRef infix;
  int64_t budget;
  std::map<std::pair<Operation *, Key>, Copy *> known;
  DenseMap<Operation *, unsigned> counts;
  size_t numTaken = 0;
};

} // namespace mlir::tfx

#endif // TFX_LIB_TRANSFORMS_UTILS_SPECIALIZER_H
