#include "Freeze.h"
#include "Transforms/Utils/Editing.h"
#include "Transforms/Utils/IdentityRemover.h"
#include "mlir/IR/IRMapping.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Dialect/TFVariableOps.h"
#include "tfx/Support/Nodes.h"
#include "tfx/Transforms/Decompose.h"

namespace mlir::tfx::freeze {
namespace {

using tf_executor::IslandOp;
using FrozenHandles = llvm::MapVector<Value, GlobalTensorOp>;

/// A handle's edge between islands also orders them. A control edge takes that over.
void keepOrderOf(Value handle, IdentityRemover &remover) {
  auto island = handle.getDefiningOp<IslandOp>();
  if (!island)
    return;
  Operation *only = island.getWrappedOp();
  if (island.getControlInputs().empty() && only && isMemoryEffectFree(only))
    return;
  for (Operation *user : llvm::to_vector(handle.getUsers()))
    remover.addControlInput(island->getBlock()->findAncestorOpInBlock(*user), island.getControl());
}

/// The op before which a constant is visible to all `reads`, which are in source order.
Operation *findAnchor(func::FuncOp function, ArrayRef<TF::ReadVariableOp> reads) {
  Operation *anchor = reads.front();
  for (Operation *read : reads)
    while (anchor != function && !anchor->getBlock()->findAncestorOpInBlock(*read))
      anchor = anchor->getParentOp();
  if (anchor == function)
    return &function.front().front();
  // An island keeps to one op.
  return isa<IslandOp>(anchor->getParentOp()) ? anchor->getParentOp() : anchor;
}

void replaceReads(func::FuncOp function, GlobalTensorOp tensor, ArrayRef<TF::ReadVariableOp> reads,
                  IdentityRemover &remover) {
  ElementsAttr value = tensor.getValueAttr();
  TF::ReadVariableOp first = reads.front();
  if (reads.size() == 1 && first.getType() == value.getType()) {
    OpBuilder builder(first);
    auto constant = TF::ConstOp::create(builder, first.getLoc(), value);
    constant->setDiscardableAttrs(first->getRawDictionaryAttrs());
    first->replaceAllUsesWith(constant);
    return first.erase();
  }

  auto shared = DictionaryAttr::getWithSorted(
      value.getContext(),
      llvm::filter_to_vector(first->getRawDictionaryAttrs(), [&](NamedAttribute entry) {
        return llvm::all_of(reads, [&](Operation *read) {
          return read->getDiscardableAttr(entry.getName()) == entry.getValue();
        });
      }));
  Operation *anchor = findAnchor(function, reads);
  OpBuilder builder(anchor);
  Value constant = TF::ConstOp::create(builder, NameLoc::get(tensor.getSymNameAttr()), value);
  constant.getDefiningOp()->setDiscardableAttrs(shared);
  if (isa<IslandOp>(anchor))
    constant = wrapInIsland(constant.getDefiningOp()).getOutputs()[0];

  // An Identity holds a read's own device, type and control edges, where it has any.
  for (TF::ReadVariableOp read : reads) {
    builder.setInsertionPoint(read);
    auto identity = TF::IdentityOp::create(builder, read.getLoc(), read.getType(), constant);
    identity->setDiscardableAttrs(read->getRawDictionaryAttrs());
    identity->removeDiscardableAttr("dtype");
    // Many reads may lead to one node, and to move each one's control edge would be quadratic.
    auto home = dyn_cast<IslandOp>(read->getParentOp());
    bool addsNothing = read->getRawDictionaryAttrs() == shared &&
                       (!home || !home.getWrappedOp() || home.getControl().use_empty());
    read->replaceAllUsesWith(identity);
    read.erase();
    if (addsNothing)
      remover.bypass(identity);
  }
}

BitVector maskOf(ValueRange values, const FrozenHandles &frozen) {
  BitVector mask(values.size());
  for (auto [index, value] : llvm::enumerate(values))
    mask[index] = frozen.contains(value);
  return mask;
}

/// Drops an op that only passed on handles, and fills or drops an island that this left empty.
void tidy(Operation *op) {
  if (isa<TF::IdentityOp, TF::IdentityNOp, TF::CastOp>(op) && op->getNumResults() == 0)
    return op->erase();
  auto island = dyn_cast<IslandOp>(op);
  if (!island || island.getYield()->getPrevNode())
    return;
  if (island->use_empty())
    return island.erase();
  OpBuilder builder(island.getYield());
  TF::NoOp::create(builder, island.getLoc());
}

/// Every source and destination of a frozen handle is frozen too, so the positions of the
/// remaining operands, results and arguments still correspond.
void eraseHandles(func::FuncOp function, const FrozenHandles &frozen) {
  SmallVector<std::pair<Operation *, BitVector>> producers;
  BitVector returned;
  function.getBody().walk([&](Operation *op) {
    if (BitVector mask = maskOf(op->getOperands(), frozen); mask.any()) {
      if (isa<func::ReturnOp>(op))
        returned = mask;
      eraseOperands(op, mask);
    }
    if (BitVector mask = maskOf(op->getResults(), frozen); mask.any() || isa<IslandOp>(op))
      producers.emplace_back(op, std::move(mask));
  });

  eraseArguments(function, maskOf(function.getArguments(), frozen));
  if (returned.any())
    (void)function.eraseResults(returned);
  function.getBody().walk(
      [&](Block *block) { block->eraseArguments(maskOf(block->getArguments(), frozen)); });
  for (auto &[op, mask] : producers)
    tidy(mask.any() ? eraseResults(op, mask) : op);
}

} // namespace

void build(Specialization &specialization, const FrozenRewritePatternSet &patterns,
           Problems &problems) {
  IRMapping copied;
  specialization.copy = cast<func::FuncOp>(specialization.original->clone(copied));
  func::FuncOp function = *specialization.copy;
  function.setSymNameAttr(specialization.name);
  for (auto [call, attribute, callee] : specialization.retargets)
    retargetCall(copied.lookup(call), attribute, func::FuncOp(callee->original).getSymNameAttr(),
                 callee->name);

  IdentityRemover remover;
  FrozenHandles frozen;
  for (auto [original, tensor] : specialization.handles) {
    Value handle = copied.lookup(original);
    frozen[handle] = tensor;
    keepOrderOf(handle, remover);
    // Tells the patterns what the variable holds. The handle is about to go, with this type.
    handle.setType(tensor.getHandleType());
  }

  SmallVector<Operation *> composites;
  DenseMap<Operation *, std::pair<Operation *, GlobalTensorOp>> originals;
  for (auto [reader, tensor] : specialization.readers) {
    if (isa<TF::ReadVariableOp>(reader))
      continue;
    if (!patterns.getOpSpecificNativePatterns().contains(reader->getName()))
      problems.addUse(reader, tensor) << "'" << reader->getName() << "' has no decomposition";
    composites.push_back(copied.lookup(reader));
    originals[composites.back()] = {reader, tensor};
  }
  std::optional<DecompositionReport> report = applyDecompositions(composites, patterns);
  if (!report) {
    problems.add(specialization.original) << "could not decompose the reads of this function";
    return;
  }
  for (auto &[op, refusal] : report->left)
    if (auto [reader, tensor] = originals.lookup(op); reader)
      problems.addUse(reader, tensor) << refusal.text;
  if (!problems.empty())
    return;

  llvm::MapVector<GlobalTensorOp, SmallVector<TF::ReadVariableOp>> reads;
  function.walk([&](TF::ReadVariableOp read) {
    if (GlobalTensorOp tensor = frozen.lookup(read->getOperand(0)))
      reads[tensor].push_back(read);
  });
  for (auto &[tensor, ops] : reads)
    replaceReads(function, tensor, ops, remover);
  remover.finish();
  eraseHandles(function, frozen);
}

} // namespace mlir::tfx::freeze
