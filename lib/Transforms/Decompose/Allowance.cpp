#include "Allowance.h"

#include "tfx/Rewrite/Vocabulary.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

Allowance::Allowance(const Target *target, ArrayRef<std::string> with,
                     ArrayRef<std::string> without)
    : allowsOthers(target ? !target->allowsOps : with.empty()),
      foldsConstants(target && target->foldsConstants) {
  isListed["Const"] = isListed["Yield"] = true;
  if (target) {
    for (StringRef name : llvm::split(target->ops, ' '))
      isListed[name] = target->allowsOps;
    for (const Limit &limit : getLimits())
      if (limit.family == target->family)
        for (StringRef name : llvm::split(limit.ops, ' '))
          limits[name].push_back(limit);
  }
  for (auto [names, isAllowed] : {std::pair(with, true), {without, false}}) {
    for (StringRef name : names) {
      name.consume_front("tf.");
      isListed[name] = isAllowed;
      // The user's word counts for more than the target's.
      if (target)
        limits[name] = {{"", isAllowed ? Limit::Kind::Takes : Limit::Kind::Refuses, "", "",
                         [](Operation *) { return true; }}};
    }
  }
}

bool Allowance::lists(OperationName name) const {
  auto found = isListed.find(name.stripDialect());
  return name.getDialectNamespace() != "tf" ||
         (found == isListed.end() ? allowsOthers : found->second);
}

Allowance::Verdict Allowance::judge(Operation *op) const {
  StringRef dialect = op->getName().getDialectNamespace();
  bool isTF = dialect == "tf";
  if ((!isTF && dialect != "tf_executor") || isa<TF::ConstOp>(op) ||
      (foldsConstants && op->getNumResults() != 0 && drr::isConstant(op->getResult(0))))
    return {Limit::Kind::Takes};
  const Limit *first = nullptr;
  auto consider = [&](StringRef name) {
    if (auto found = limits.find(name); found != limits.end())
      for (const Limit &limit : found->second)
        if ((!first || limit.kind < first->kind) && limit.appliesTo(op))
          first = &limit;
  };
  consider(op->getName().stripDialect());
  if (isTF)
    consider("");
  if (!lists(op->getName()) && !(first && first->kind == Limit::Kind::Takes))
    return {Limit::Kind::Refuses};
  if (!first)
    return {Limit::Kind::Takes};
  return {first->kind == Limit::Kind::Misreads ? Limit::Kind::GetsWrong : first->kind,
          first->reason};
}

} // namespace mlir::tfx
