// The rules of ops that read variables.

#include "Shaping.h"

namespace mlir::TF::shapes {

static Shape shapeOfVariable(const ValueKnowledge &handle) {
  return handle.content ? handle.content->declared : Shape();
}

Shape variableHandle(ShapeQuery &query) {
  query.results[0].content = ValueKnowledge::of(query.op->getResult(0).getType()).content;
  return Shape::scalar();
}

Shape readVariable(ShapeQuery &query) {
  for (auto [result, handle] : llvm::zip(query.results, query.operands))
    result.shape = shapeOfVariable(handle);
  return {};
}

Shape variableShape(ShapeQuery &query) { return {shapeOfVariable(query.operand(0)).rank()}; }

Shape gatherVariable(ShapeQuery &query) {
  int64_t batch = query.number("batch_dims");
  return batch < 0 ? Shape() : gatherFrom(query, shapeOfVariable(query.operand(0)), batch);
}

Shape gatherNdVariable(ShapeQuery &query) {
  return gatherNdFrom(query, shapeOfVariable(query.operand(0)));
}

Shape generatorState(ShapeQuery &) { return {3}; }

} // namespace mlir::TF::shapes
