// The effects of `tf` ops, and the interfaces that ops outside ODS get from their signatures.

#include "Rules.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "tfx/Dialect/OpModel.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFExecutor.h"

namespace mlir::TF {
namespace {

void addAnyEffects(Effects &effects) {
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
}

bool isState(Type type) { return tf_type::isHandle(type) || tf_type::isRef(type); }

struct EffectsFromSignature : MemoryEffectOpInterface::FallbackModel<EffectsFromSignature> {
  void getEffects(Operation *op, Effects &effects) const {
    switch (findSignatureOf(op)->effect) {
    case OpSignature::Effect::Any:
      return addAnyEffects(effects);
    case OpSignature::Effect::Fresh:
      for (OpResult result : op->getResults())
        effects.emplace_back(MemoryEffects::Allocate::get(), result);
      break;
    case OpSignature::Effect::Reads:
      for (OpOperand &operand : op->getOpOperands())
        if (tf_type::isHandle(operand.get().getType()))
          effects.emplace_back(MemoryEffects::Read::get(), &operand);
      break;
    case OpSignature::Effect::None:
      break;
    }
    addRefReads(op, effects);
  }
};

/// Of all that MLIR verifies, only this interface reaches an op that is not registered.
struct VerifierFromSignature : SymbolUserOpInterface::FallbackModel<VerifierFromSignature> {
  LogicalResult verifySymbolUses(Operation *op, SymbolTableCollection &) const {
    // MLIR lets an unregistered op end a block, since it might be a terminator.
    if (!op->getNextNode() && isa<FunctionOpInterface>(op->getParentOp()))
      return op->emitOpError("cannot end a function; a return is missing");
    return verifySignature(op, *findSignatureOf(op));
  }
};

} // namespace

void *TFDialect::getRegisteredInterfaceForOp(TypeID interface, OperationName name) {
  static EffectsFromSignature effects;
  static VerifierFromSignature verifier;
  void *model = nullptr;
  if (interface == TypeID::get<MemoryEffectOpInterface>())
    model = &effects;
  else if (interface == TypeID::get<SymbolUserOpInterface>())
    model = &verifier;
  return model && !name.isRegistered() && findOpSignature(name.stripDialect()) ? model : nullptr;
}

void addRefReads(Operation *op, Effects &effects) {
  for (OpOperand &operand : op->getOpOperands())
    if (tf_type::isRef(operand.get().getType()))
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
}

void addEffectsOfCallees(Operation *op, bool isStateless, Effects &effects) {
  // Other threads may be rewriting the functions, so this cannot look into them.
  if (!isStateless || !tfx::isVetted(op) || llvm::any_of(op->getOperandTypes(), isState))
    addAnyEffects(effects);
}

void NoOp::getEffects(Effects &effects) {
  if (isa_and_nonnull<tf_executor::IslandOp>((*this)->getParentOp()))
    effects.emplace_back(MemoryEffects::Write::get());
}

bool hasStateOfItsOwn(Operation *op) {
  if (!isa_and_nonnull<TFDialect>(op->getDialect()))
    return false;
  const OpSignature *signature = findSignatureOf(op);
  if (!signature)
    return !op->isRegistered();
  if (!(signature->flags & OpSignature::Stateful))
    return false;
  if (isSeeded(op))
    return true;
  auto name = op->getAttrOfType<StringAttr>("shared_name");
  return (!name || name.empty()) && llvm::any_of(signature->attrs, [](const auto &attr) {
           return StringRef(attr.name) == "shared_name";
         });
}

} // namespace mlir::TF
