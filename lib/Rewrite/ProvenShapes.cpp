#include "ProvenShapes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "tfx/Dialect/KnownValues.h"
#include "tfx/Dialect/TF.h"

namespace mlir::tfx {

/// It has no dot and no leading underscore, so the ops that a pattern makes do not inherit it.
constexpr llvm::StringLiteral kStatedTypes = "stated_types";

static bool holdsOnlyNumbers(Operation *op) {
  auto isPlain = [](Type type) {
    return isa<TensorType>(type) && getElementTypeOrSelf(type).isIntOrFloat();
  };
  return op->getNumOperands() != 0 && llvm::all_of(op->getOperandTypes(), isPlain) &&
         llvm::all_of(op->getResultTypes(), isPlain);
}

OnlyProvenShapes::OnlyProvenShapes(Operation *module) : module(module) {
  constexpr uint64_t kMaxBytes = 4 << 10;
  module->walk([&](func::FuncOp function) {
    TF::KnownValues known({.passes = TF::Trust::Elements, .maxBytes = kMaxBytes});
    for (Operation &op : function.getOps()) {
      if (op.getNumRegions() != 0 || !holdsOnlyNumbers(&op))
        continue;
      SmallVector<Type> stated(op.getResultTypes());
      SmallVector<TF::ValueKnowledge, 1> results = known.infer(&op);
      bool hasRule = isa<TF::ShapeRuleOpInterface>(op);
      for (auto [result, proven] : llvm::zip(op.getResults(), results)) {
        // A rank never becomes a value.
        TF::Shape shape = TF::Shape::of(result.getType());
        if (shape.isRanked && (hasRule || proven.shape.isRanked))
          shape.widen(proven.shape.rank() == shape.rank() ? proven.shape
                                                          : TF::Shape::open(shape.rank()));
        result.setType(shape.toType(getElementTypeOrSelf(result)));
      }
      if (!llvm::equal(stated, op.getResultTypes()))
        op.setDiscardableAttr(kStatedTypes, Builder(&op).getTypeArrayAttr(stated));
    }
  });
}

OnlyProvenShapes::~OnlyProvenShapes() {
  module->walk([](Operation *op) {
    if (auto stated = cast_or_null<ArrayAttr>(op->removeDiscardableAttr(kStatedTypes)))
      for (auto [result, type] : llvm::zip(op->getResults(), stated.getAsValueRange<TypeAttr>()))
        result.setType(type);
  });
  module->walk([](func::ReturnOp last) {
    OpBuilder builder(last);
    for (auto [use, type] : llvm::zip(last->getOpOperands(), last.getParentOp().getResultTypes())) {
      if (use.get().getType() == type)
        continue;
      if (Operation *op = use.get().getDefiningOp(); op && use.get().hasOneUse())
        use.get().setType(type);
      else
        use.set(TF::IdentityOp::create(builder, last.getLoc(), type, use.get()));
    }
  });
}

} // namespace mlir::tfx
