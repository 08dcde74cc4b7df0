// The C++ behind td/Vocabulary.

#ifndef TFX_TRANSFORMS_VOCABULARY_H
#define TFX_TRANSFORMS_VOCABULARY_H

#include "mlir/IR/PatternMatch.h"
#include "tfx/Dialect/TFGeneratedOps.h"

#include <variant>

namespace mlir::tfx::drr {

/// The words that depend on the op being decomposed, which `Decompose` binds as `$matched`.
class Match {
public:
  /// Without `op`, as in a plain `Pat`, the op is the one at the builder's insertion point.
  Match(OpBuilder &builder, Operation *op)
      : builder(builder), op(op ? op : &*builder.getInsertionPoint()) {}

  bool areDistinct(Value indices);
  bool dtypesAgree();
  /// With `rows`, only those rows of each variable must fit.
  bool shapesBroadcast(Value rows = nullptr);

  Value read(Location loc, Value handle, Value rows = nullptr);
  void store(Location loc, Value handle, Value rows, Value value);
  void store(Location loc, Value handle, Value value) { store(loc, handle, nullptr, value); }
  Value result(Location loc, unsigned position, Value value);

private:
  OpBuilder &builder;
  Operation *op;
};

/// Returns `test`, and tells the driver why the pattern does not apply if it is false.
bool holds(OpBuilder &builder, bool test, StringRef reason = {});

/// -1 for an unknown rank.
int64_t rankOf(Value value);
Type dtypeOf(Value value);
Type dtypeOf(ValueRange values);
Type dtypeOf(TypeAttr type);

/// The type of the variable behind `handle`, from its subtype, its source or its users; or null.
TensorType findVariableType(OpBuilder &builder, Value handle);
std::optional<int64_t> findInteger(OpBuilder &builder, Value value);
std::optional<int64_t> findInteger(OpBuilder &builder, IntegerAttr attribute);

Value index(OpBuilder &builder, Location loc, int64_t number);
Value indices(OpBuilder &builder, Location loc, ArrayRef<int64_t> numbers);
/// With `like`, numbers take its element type.
Value constant(OpBuilder &builder, Location loc, Attribute attribute, Value like = nullptr);
ElementsAttr staticShape(Value handle, Type element);

Value convert(OpBuilder &builder, Location loc, Value value, Type element);

/// Makes the op `name`, which has one result and infers its type. Of `arguments`, the last are the
/// attributes `names`; any other attribute has its default.
using Argument = std::variant<Value, ValueRange, Attribute>;
Value create(OpBuilder &builder, Location loc, StringRef name, ArrayRef<StringRef> names,
             ArrayRef<Argument> arguments);
inline Argument argument(Value value) { return Argument(std::in_place_type<Value>, value); }
inline Argument argument(Attribute value) { return Argument(std::in_place_type<Attribute>, value); }
inline Argument argument(const OperandRange &values) { return ValueRange(values); }
inline Argument argument(const SmallVector<Value> &values) { return ValueRange(values); }
template <typename... Arguments>
Value createWith(OpBuilder &builder, Location loc, StringRef name, ArrayRef<StringRef> names,
                 Arguments... arguments) {
  return create(builder, loc, name, names, {argument(arguments)...});
}
/// Combines `values` from left to right with the binary op `name`.
Value fold(OpBuilder &builder, Location loc, StringRef name, ValueRange values);

// Where the types tell a shape, these compute it now and leave no shape arithmetic.
Value shapeOf(OpBuilder &builder, Location loc, Value value);
Value sizeOf(OpBuilder &builder, Location loc, Value value);
Value rankOf(OpBuilder &builder, Location loc, Value value);
Value allAxes(OpBuilder &builder, Location loc, Value value);
Value range(OpBuilder &builder, Location loc, Value count);
Value slice(OpBuilder &builder, Location loc, Value vector, int64_t begin, int64_t size);
Value concat(OpBuilder &builder, Location loc, ArrayRef<Value> parts);
Value reshape(OpBuilder &builder, Location loc, Value value, Value shape);
Value broadcastTo(OpBuilder &builder, Location loc, Value value, Value shape);
Value alongAxis(OpBuilder &builder, Location loc, int64_t axis, Value vector, Value like);
Value rowsOf(OpBuilder &builder, Location loc, Value value, Value rows);
Value firstRow(OpBuilder &builder, Location loc, Value value);
Value column(OpBuilder &builder, Location loc, Value value);

} // namespace mlir::tfx::drr

#endif // TFX_TRANSFORMS_VOCABULARY_H
