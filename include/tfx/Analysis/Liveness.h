#ifndef TFX_ANALYSIS_LIVENESS_H
#define TFX_ANALYSIS_LIVENESS_H

#include "tfx/Analysis/CallSites.h"
#include "tfx/Dialect/TFSavedModel.h"

namespace mlir::tfx {

/// A loop that TensorFlow 2 made starts with its counter and its limit. Converters such as tf2onnx
/// find the other values by position, so these stay even if they are unused.
unsigned countReservedValues(Operation *op);

/// The state of a Keras layer's random numbers. It advances also where they are not used.
bool isDropoutSeed(tf_saved_model::GlobalTensorOp tensor);

/// What a module's results and effects need. Nothing is live until something live needs it, so a
/// loop's value or a variable that only feeds itself is not.
///
/// The operands, arguments and results that stand for one another are live together or not at
/// all, so that erasing the others leaves each call in step with its callees.
class Liveness {
public:
  /// A write to a dropout's seed, or with `dropsWrites` to any global tensor, is needed only if a
  /// read of it is.
  Liveness(ModuleOp module, const CallSites &sites, bool dropsWrites);

  bool isLive(Operation *op) const { return holds({op, Itself}); }
  bool isLive(OpOperand &use) const { return holds({&use, Itself}); }
  bool isLive(Value value) const { return holds(factOf(value)); }

private:
  enum Aspect : uint8_t {
    Itself,
    /// Of a handle: the value of its variable matters.
    Content,
    /// Of a function: it has an effect that is needed even if no result is.
    Effects,
    NumAspects,
  };
  using Fact = std::pair<const void *, Aspect>;

  /// A fact's consequences are a list that is linked by indices into `implications`.
  struct Implication {
    Fact consequence;
    unsigned next;
  };
  static constexpr unsigned kEndOfList = 0;
  static constexpr unsigned kHolds = ~0U;

  static Fact factOf(Value value, Aspect aspect = Itself) {
    return {value.getAsOpaquePointer(), aspect};
  }

  void visit(func::FuncOp function);
  void visit(Operation *op, func::FuncOp function);
  void addPassedValues(Operation *op, DenseSet<OpOperand *> &passed);
  void addEffects(Operation *op, func::FuncOp function);
  bool updatesFromInputs(Operation *op);
  void pass(OpOperand &use, Value target);
  void imply(Fact cause, Fact consequence);
  void tie(Fact lhs, Fact rhs);
  void propagate();
  bool holds(Fact fact) const { return knowledge.lookup(fact.first)[fact.second] == kHolds; }

  const CallSites &sites;
  /// The head of each fact's list, or `kHolds`. The key is the bare pointer, whose hash keeps
  /// neighbours in the IR close: a large module's table does not fit in the cache.
  DenseMap<const void *, std::array<unsigned, NumAspects>> knowledge;
  SmallVector<Implication> implications{Implication{}};
  SmallVector<Fact> pending;
  /// The values that depend on a function's arguments, and those that depend on a variable.
  DenseSet<Value> fromInputs;
  DenseSet<Value> fromVariables;
  /// An argument that is bound to each global tensor.
  DenseMap<Attribute, Value> bindings;
  DenseSet<Attribute> hiddenTensors;
};

} // namespace mlir::tfx

#endif // TFX_ANALYSIS_LIVENESS_H
