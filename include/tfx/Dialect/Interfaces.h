#ifndef TFX_DIALECT_INTERFACES_H
#define TFX_DIALECT_INTERFACES_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::tfx {

/// Where one op passes values on to.
class OpFlow {
public:
  struct Edge {
    OperandRange from;
    ValueRange to;
  };

  struct Call {
    StringRef attribute;
    SymbolRefAttr callee;
    /// The operands that the call passes on.
    OperandRange operands;
    /// What the callee's arguments may be. In a loop that is more than the first operands.
    ValueRange arguments;
    /// Where the callee's results go. Absent for a loop's condition.
    std::optional<ValueRange> results;
  };

  /// Describes `op` through MLIR's call and branch interfaces, or through `Flows` in ODS.
  explicit OpFlow(Operation *op);

  void forward(OperandRange from, ValueRange to);
  /// Each region's terminator passes its operands to `to`.
  void yield(MutableArrayRef<Region> regions, ValueRange to);
  /// The regions' terminators fill the op's results one after the other.
  void yieldInTurn(MutableArrayRef<Region> regions);
  /// Each function that `attribute` names takes `operands` and gives the op's results.
  void call(StringRef attribute, OperandRange operands);
  void loop(StringRef condAttribute, StringRef bodyAttribute);

  SmallVector<Edge, 1> edges;
  SmallVector<Call, 1> calls;
  /// False if an edge is left out because its two ends differ in length.
  bool countsMatch = true;

private:
  void branchBetweenRegions();

  Operation *op;
};

enum class CalleeCheck : uint8_t { Exists, Arguments, Signature };

LogicalResult verifyCallees(Operation *op, SymbolTableCollection &tables, CalleeCheck check);
LogicalResult verifyFlowCounts(Operation *op);

template <CalleeCheck check>
struct ChecksCallees {
  template <typename ConcreteOp>
  struct Impl : OpTrait::TraitBase<ConcreteOp, Impl> {
    LogicalResult verifySymbolUses(SymbolTableCollection &tables) {
      return verifyCallees(this->getOperation(), tables, check);
    }
  };
};

template <typename ConcreteOp>
struct GenericUnlessFitsSyntax : OpTrait::TraitBase<ConcreteOp, GenericUnlessFitsSyntax> {
  static OperationName::PrintAssemblyFn getPrintAssemblyFn() {
    return [](Operation *op, OpAsmPrinter &printer, StringRef) {
      if (!cast<ConcreteOp>(op).fitsCustomSyntax())
        return printer.printGenericOp(op);
      printer << op->getName();
      cast<ConcreteOp>(op).print(printer);
    };
  }
};

} // namespace mlir::tfx

#include "tfx/Dialect/Interfaces.op-interface.h.inc"

#endif // TFX_DIALECT_INTERFACES_H
