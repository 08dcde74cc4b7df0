// The traits of td/Dialect/TF/TFBase.td.

#ifndef TFX_DIALECT_TFTRAITS_H
#define TFX_DIALECT_TFTRAITS_H

#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "tfx/Dialect/Interfaces.h"
#include "tfx/Dialect/TFSignatures.h"
#include "tfx/Dialect/TFType.h"

namespace mlir::tfx {

struct VariableAccess {
  enum Kind : uint8_t { Read, Assign, Shape, HasValue, Destroy };

  bool writes() const { return kind == Assign || kind == Destroy; }

  Kind kind;
  Value handle;
  /// What is assigned, or else the result that answers. Null for Destroy.
  Value value;
};

using VariableAccesses = SmallVector<VariableAccess, 1>;

} // namespace mlir::tfx

namespace mlir::TF {

// TFShapes.h and lib/Dialect/TF/Folders define these. Ops only name their functions.
struct Shape;
class ShapeQuery;
class Folding;
using ShapeRule = Shape(ShapeQuery &);
using Folder = ElementsAttr(Folding &);

using AttributeFinder = function_ref<Attribute(StringRef)>;
using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

Type inferResultType(const OpSignature &signature, ShapeRule *rule, ValueRange operands,
                     AttributeFinder attributes);
/// `type` with the sizes that `inferred` adds, unless they contradict it.
Type narrowType(Type type, Type inferred);
LogicalResult foldOp(Operation *op, ArrayRef<Attribute> operands,
                     SmallVectorImpl<OpFoldResult> &results);
tfx::VariableAccesses listAccesses(Operation *op, tfx::VariableAccess::Kind kind);
void addRefReads(Operation *op, Effects &effects);
void addEffectsOfCallees(Operation *op, bool isStateless, Effects &effects);
LogicalResult verifyReadType(Operation *read);
/// Bit `i` of a mask picks operand or result `i`.
SmallVector<Value> pickValues(Operation *op, unsigned operandMask, unsigned resultMask);

template <typename ConcreteOp>
struct FollowsSignature : OpTrait::TraitBase<ConcreteOp, FollowsSignature> {
  static const OpSignature &getSignature() {
    static const OpSignature *row =
        findOpSignature(ConcreteOp::getOperationName().split('.').second);
    return *row;
  }
  static LogicalResult verifyTrait(Operation *op) { return verifySignature(op, getSignature()); }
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

template <tfx::VariableAccess::Kind kind>
struct Accesses {
  template <typename ConcreteOp>
  struct Impl : OpTrait::TraitBase<ConcreteOp, Impl> {
    tfx::VariableAccesses getVariableAccesses() { return listAccesses(this->getOperation(), kind); }
  };
};

template <typename ConcreteOp>
struct Folds : OpTrait::TraitBase<ConcreteOp, Folds> {
  static LogicalResult foldTrait(Operation *op, ArrayRef<Attribute> operands,
                                 SmallVectorImpl<OpFoldResult> &results) {
    return foldOp(op, operands, results);
  }
};

template <typename ConcreteOp>
struct InfersResult : OpTrait::TraitBase<ConcreteOp, InfersResult> {
  static LogicalResult inferReturnTypes(MLIRContext *context, std::optional<Location>,
                                        ValueRange operands, DictionaryAttr attrs, auto properties,
                                        RegionRange, SmallVectorImpl<Type> &types) {
    auto find = [&](StringRef name) {
      Attribute found;
      if constexpr (ConcreteOp::hasProperties())
        if (properties)
          found = ConcreteOp::getInherentAttr(
                      context, *properties.template as<typename ConcreteOp::Properties *>(), name)
                      .value_or(Attribute());
      return found || !attrs ? found : attrs.get(name);
    };
    ShapeRule *rule = nullptr;
    if constexpr (requires { ConcreteOp::getShapeRule(); })
      rule = ConcreteOp::getShapeRule();
    types.push_back(inferResultType(ConcreteOp::getSignature(), rule, operands, find));
    return success();
  }

  static LogicalResult refineReturnTypes(MLIRContext *context, std::optional<Location> loc,
                                         ValueRange operands, DictionaryAttr attrs, auto properties,
                                         RegionRange regions, SmallVectorImpl<Type> &types) {
    if (!types.empty() && cast<ShapedType>(types.front()).hasStaticShape())
      return success();
    (void)inferReturnTypes(context, loc, operands, attrs, properties, regions, types);
    types.assign(1, narrowType(types.front(), types.back()));
    return success();
  }
};

/// CallOpInterface, for an op that passes its `args` to `f`.
template <typename ConcreteOp>
struct CallsF : OpTrait::TraitBase<ConcreteOp, CallsF> {
  CallInterfaceCallable getCallableForCallee() { return call().getFAttr(); }
  void setCalleeFromCallable(CallInterfaceCallable f) { call().setFAttr(cast<SymbolRefAttr>(f)); }
  OperandRange getArgOperands() { return call().getArgs(); }
  MutableOperandRange getArgOperandsMutable() { return call().getArgsMutable(); }

  // Not properties, since TensorFlow's ops have none of these names.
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

#include "tfx/Dialect/TFInterfaces.op-interface.h.inc"

#endif // TFX_DIALECT_TFTRAITS_H
