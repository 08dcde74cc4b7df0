// The C++ behind td/Decompositions/Vocabulary.td. While a pattern runs, the builder's insertion
// point is the op being decomposed.

#ifndef TFX_TRANSFORMS_VOCABULARY_H
#define TFX_TRANSFORMS_VOCABULARY_H

#include "mlir/IR/PatternMatch.h"
#include "tfx/Dialect/TFGeneratedOps.h"

namespace mlir::tfx::drr {

/// -1 for an unknown rank.
int64_t rankOf(Value value);
Type dtypeOf(Value value);

/// The type of the variable behind `handle`, from its subtype, its source or its users; or null.
TensorType findVariableType(Value handle);
std::optional<int64_t> findInteger(Value value);
bool areDistinct(OpBuilder &builder, Value indices);
bool dtypesAgree(OpBuilder &builder);
bool shapesBroadcast(OpBuilder &builder);

Value read(OpBuilder &builder, Location loc, Value handle, Value rows = nullptr);
void store(OpBuilder &builder, Location loc, Value handle, Value value);
void store(OpBuilder &builder, Location loc, Value handle, Value rows, Value value);
Value result(OpBuilder &builder, Location loc, Value value);

Value scalarLike(OpBuilder &builder, Location loc, int64_t number, Value like);
Value index(OpBuilder &builder, Location loc, int64_t number);
Value indices(OpBuilder &builder, Location loc, ArrayRef<int64_t> numbers);
Value text(OpBuilder &builder, Location loc, StringRef words);
ElementsAttr staticShape(Value handle, Type element);

Value convert(OpBuilder &builder, Location loc, Value value, Type element);
Value widen(OpBuilder &builder, Location loc, Value value);
Value shapeOf(OpBuilder &builder, Location loc, Value value);
Value sizeOf(OpBuilder &builder, Location loc, Value value);
Value range(OpBuilder &builder, Location loc, Value count);
Value rowsOf(OpBuilder &builder, Location loc, Value value, Value rows);
Value slice(OpBuilder &builder, Location loc, Value vector, int64_t begin, int64_t size);
Value concat(OpBuilder &builder, Location loc, ArrayRef<Value> parts);
Value column(OpBuilder &builder, Location loc, Value value);

} // namespace mlir::tfx::drr

#endif // TFX_TRANSFORMS_VOCABULARY_H
