#include "tfx/Support/Nodes.h"

#include "tfx/Dialect/TFSavedModel.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

StringRef getQualifiedNodeName(Location loc) {
  // The name of a call is not that of the ops that were inlined from it.
  if (auto inlined = dyn_cast<CallSiteLoc>(loc))
    return getQualifiedNodeName(inlined.getCallee());
  // TensorFlow fuses a node's name with its op type, which ends in a colon.
  if (auto named = dyn_cast<NameLoc>(loc)) {
    StringRef name = named.getName();
    bool isName = !name.empty() && !name.starts_with("@") && !name.ends_with(":");
    return isName ? name : getQualifiedNodeName(named.getChildLoc());
  }
  if (auto fused = dyn_cast<FusedLoc>(loc))
    for (Location part : fused.getLocations())
      if (StringRef name = getQualifiedNodeName(part); !name.empty())
        return name;
  return {};
}

std::string makeNodeName(StringRef wish, bool isInternal) {
  std::string name = wish.str();
  for (char &c : name)
    if (!llvm::isAlnum(c) && !StringRef("_./->").contains(c))
      c = '_';
  StringRef legal = StringRef(name).ltrim(isInternal ? "/->" : "_/->");
  return legal.empty() ? "node" : legal.str();
}

std::string listNearestNames(StringRef name, ArrayRef<StringRef> names, size_t limit) {
  // People leave out scopes, so a name counts by its nearest run of as many steps.
  auto findDistance = [&](StringRef other) {
    SmallVector<StringRef> steps;
    other.split(steps, '/');
    size_t count = std::min(name.count('/') + 1, steps.size());
    unsigned least = std::numeric_limits<unsigned>::max();
    for (size_t first = 0; first + count <= steps.size(); ++first) {
      StringRef run(steps[first].begin(), steps[first + count - 1].end() - steps[first].begin());
      unsigned distance = run.edit_distance_insensitive(name);
      least = std::min(least, run.contains_insensitive(name) ? std::min(distance, 1U) : distance);
    }
    return std::tuple(least, other.size(), other);
  };
  auto ranked = llvm::map_to_vector(names, findDistance);
  llvm::sort(ranked);
  ranked.erase(llvm::unique(ranked), ranked.end());
  auto getName = [](const auto &entry) { return std::get<2>(entry); };
  return llvm::join(llvm::map_range(ArrayRef(ranked).take_front(limit), getName), ", ");
}

bool isWholeGraph(func::FuncOp function) {
  return function.getSymName() == "main" && !function->hasAttr(tf_saved_model::kEntryFunction) &&
         !tf_saved_model::isExported(function) &&
         llvm::all_of(function.getOps<tf_executor::GraphOp>(), [](tf_executor::GraphOp graph) {
           return graph.getFetch().getFetches().empty();
         });
}

tf_executor::IslandOp wrapInIsland(Operation *op, ValueRange controls) {
  OpBuilder builder(op);
  auto island =
      tf_executor::IslandOp::create(builder, op->getLoc(), op->getResultTypes(),
                                    builder.getType<tf_executor::ControlType>(), controls);
  builder.createBlock(&island.getBody());
  op->moveBefore(tf_executor::YieldOp::create(builder, op->getLoc(), op->getResults()));
  return island;
}

void ErasedNodes::add(Location loc) { names.insert(getNodeName(loc)); }

void ErasedNodes::dropColocations(func::FuncOp function) const {
  if (names.empty())
    return;
  SmallVector<std::pair<Operation *, ArrayAttr>> colocated;
  function.walk([&](Operation *op) {
    if (auto group = dyn_cast_or_null<ArrayAttr>(op->getDiscardableAttr("_class")))
      colocated.emplace_back(op, group);
  });
  if (colocated.empty())
    return;

  llvm::StringSet<> remaining;
  for (StringRef input : tf_saved_model::getEntryNames(function, "inputs"))
    remaining.insert(input.split(':').first);
  function.getBody().walk([&](Operation *op) {
    if (op->hasTrait<OpTrait::IsTerminator>())
      return;
    StringRef name = getNodeName(op->getLoc());
    // A variable's node is called like the variable.
    if (auto shared = op->getAttrOfType<StringAttr>("shared_name"); shared && name.empty())
      name = shared;
    remaining.insert(name);
  });
  auto stays = [&](Attribute member) {
    auto text = dyn_cast<StringAttr>(member);
    StringRef name = text ? text.getValue() : "";
    return !name.consume_front("loc:@") || remaining.contains(name) ||
           !(names.contains(name) || names.contains(""));
  };
  for (auto [op, group] : colocated) {
    SmallVector<Attribute> kept = llvm::filter_to_vector(group, stays);
    if (kept.empty())
      op->removeDiscardableAttr("_class");
    else if (kept.size() != group.size())
      op->setDiscardableAttr("_class", ArrayAttr::get(op->getContext(), kept));
  }
}

} // namespace mlir::tfx
