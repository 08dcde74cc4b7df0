// The traits of td/Dialect/TF/TFBase.td.

#ifndef TFX_DIALECT_TFTRAITS_H
#define TFX_DIALECT_TFTRAITS_H

#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "tfx/Dialect/Interfaces.h"
#include "tfx/Dialect/TFFolders.h"
#include "tfx/Dialect/TFSignatures.h"
#include "tfx/Dialect/TFType.h"

namespace mlir::TF {

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

enum class ResultShape : uint8_t { Broadcast, FirstOperand, Unranked };
inline constexpr int BoolResult = -1;

Type inferResultType(ValueRange operands, ResultShape shape, int elementOperand);
void addRefReads(Operation *op, Effects &effects);
void addEffectsOfCallees(Operation *op, bool isStateless, Effects &effects);
LogicalResult verifyReadType(Operation *read);
/// Bit `i` of a mask picks operand or result `i`.
SmallVector<Value> pickValues(Operation *op, unsigned operandMask, unsigned resultMask);

template <typename ConcreteOp>
struct FollowsSignature : OpTrait::TraitBase<ConcreteOp, FollowsSignature> {
  static LogicalResult verifyTrait(Operation *op) {
    static const OpSignature *signature = findOpSignature(op->getName().stripDialect());
    return verifySignature(op, *signature);
  }
};

template <typename ConcreteOp>
struct ReadsItsHandlesType : OpTrait::TraitBase<ConcreteOp, ReadsItsHandlesType> {
  static LogicalResult verifyTrait(Operation *op) { return verifyReadType(op); }
};

template <typename ConcreteOp>
struct Stateless : OpTrait::TraitBase<ConcreteOp, Stateless> {
  void getEffects(Effects &effects) { addRefReads(this->getOperation(), effects); }
};

template <typename ConcreteOp>
struct StatelessIfItSaysSo : OpTrait::TraitBase<ConcreteOp, StatelessIfItSaysSo> {
  void getEffects(Effects &effects) {
    auto op = cast<ConcreteOp>(this->getOperation());
    addEffectsOfCallees(op, op.getIsStateless(), effects);
  }
};

template <unsigned operandMask, unsigned resultMask>
struct VariableTyped {
  template <typename ConcreteOp>
  struct Impl : OpTrait::TraitBase<ConcreteOp, Impl> {
    SmallVector<Value> getVariableTypedValues() {
      return pickValues(this->getOperation(), operandMask, resultMask);
    }
  };
};

template <Folder *folder>
struct Folds {
  template <typename ConcreteOp>
  struct Impl : OpTrait::TraitBase<ConcreteOp, Impl> {
    static OpFoldResult foldTrait(Operation *op, ArrayRef<Attribute> operands) {
      return runFolder(folder, op, operands);
    }
  };
};

template <ResultShape shape, int elementOperand>
struct Infers {
  template <typename ConcreteOp>
  struct Impl : OpTrait::TraitBase<ConcreteOp, Impl> {
    using InfersTrait = Impl;

    static LogicalResult inferReturnTypes(MLIRContext *, std::optional<Location>,
                                          ValueRange operands, DictionaryAttr, auto, RegionRange,
                                          SmallVectorImpl<Type> &types) {
      types.push_back(inferResultType(operands, shape, elementOperand));
      return success();
    }
    static LogicalResult refineReturnTypes(auto &&...) { return success(); }
  };
};

/// CallOpInterface, for an op that passes its `args` to `f`.
template <typename ConcreteOp>
struct CallsF : OpTrait::TraitBase<ConcreteOp, CallsF> {
  CallInterfaceCallable getCallableForCallee() { return call().getFAttr(); }
  void setCalleeFromCallable(CallInterfaceCallable f) { call().setFAttr(cast<SymbolRefAttr>(f)); }
  OperandRange getArgOperands() { return call().getArgs(); }
  MutableOperandRange getArgOperandsMutable() { return call().getArgsMutable(); }

  // Not properties, since stored bytecode has no room for more of those.
  ArrayAttr getArgAttrsAttr() { return call()->template getAttrOfType<ArrayAttr>("arg_attrs"); }
  ArrayAttr getResAttrsAttr() { return call()->template getAttrOfType<ArrayAttr>("res_attrs"); }
  void setArgAttrsAttr(ArrayAttr attrs) { call()->setAttr("arg_attrs", attrs); }
  void setResAttrsAttr(ArrayAttr attrs) { call()->setAttr("res_attrs", attrs); }
  Attribute removeArgAttrsAttr() { return call()->removeAttr("arg_attrs"); }
  Attribute removeResAttrsAttr() { return call()->removeAttr("res_attrs"); }

private:
  ConcreteOp call() { return *static_cast<ConcreteOp *>(this); }
};

} // namespace mlir::TF

#endif // TFX_DIALECT_TFTRAITS_H
