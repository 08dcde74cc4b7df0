// Lets DRR match and make an op that ODS does not declare. The op stays unregistered, so a file of
// patterns changes nothing about how IR is read, verified or written.

#ifndef TFX_REWRITE_UNDECLAREDOP_H
#define TFX_REWRITE_UNDECLAREDOP_H

#include "mlir/IR/Builders.h"

#include <variant>

namespace mlir::tfx::drr {

using Values = SmallVector<Value, 4>;

/// An operand, a list of operands or an attribute of a new op.
using Argument = std::variant<Value, ValueRange, Attribute>;
inline Argument argument(Value value) { return Argument(std::in_place_type<Value>, value); }
inline Argument argument(Attribute value) { return Argument(std::in_place_type<Attribute>, value); }
inline Argument argument(const OperandRange &values) { return ValueRange(values); }
inline Argument argument(const ResultRange &values) { return ValueRange(values); }
inline Argument argument(const SmallVectorImpl<Value> &values) { return ValueRange(values); }
/// Of an operand or a list of them.
inline ValueRange valuesOf(const Argument &operand) {
  const auto *list = std::get_if<ValueRange>(&operand);
  return list ? *list : ValueRange(std::get<Value>(operand));
}

/// For an op of ODS, the name is enough. tfx_patterns/declarations.py writes the others.
struct OpDescription {
  StringRef name;
  /// For each entry of the signature: empty for one value, or else the attribute that counts it.
  std::initializer_list<StringRef> operands = {};
  std::initializer_list<StringRef> results = {};
  std::initializer_list<StringRef> attributes = {};
  bool hasOperandSegments = false;
  /// It gives one type for each entry, which all members of a list have.
  SmallVector<Type> (*inferTypes)(Builder &builder, ArrayRef<ValueRange> operands) = nullptr;
};

/// The first position and the length of an entry among `total` values.
std::pair<unsigned, unsigned> findSegment(Operation *op, ArrayRef<StringRef> entries,
                                          unsigned index, unsigned total, StringRef sizesName);

/// Makes any op. Of `arguments`, the last are the attributes `names`. Without `types`, it infers
/// those of the results.
Operation *create(OpBuilder &builder, Location loc, const OpDescription &op,
                  ArrayRef<StringRef> names, ArrayRef<Argument> arguments, TypeRange types = {});

/// A tensor of `element`, in the shape of `values` if they all have the same.
Type getCommonShape(Type element, ValueRange values);

/// The part of an op class that the code of mlir-tblgen uses.
template <const OpDescription &description>
class UndeclaredOp {
public:
  static constexpr const OpDescription &kDescription = description;

  explicit UndeclaredOp(Operation *op = nullptr) : op(op) {}
  static bool classof(Operation *op) { return op->getName().getStringRef() == description.name; }

  explicit operator bool() const { return op; }
  operator Operation *() const { return op; }
  operator Value() const { return op->getResult(0); }
  Operation *operator->() const { return op; }
  Operation *getOperation() const { return op; }

  OperandRange getODSOperands(unsigned index) const {
    auto [first, length] =
        findSegment(op, description.operands, index, op->getNumOperands(), "operandSegmentSizes");
    return op->getOperands().slice(first, length);
  }
  ResultRange getODSResults(unsigned index) const {
    auto [first, length] =
        findSegment(op, description.results, index, op->getNumResults(), "resultSegmentSizes");
    return op->getResults().slice(first, length);
  }

  static UndeclaredOp create(OpBuilder &builder, Location loc, const SmallVector<Type, 4> &types,
                             const Values &operands, const SmallVector<NamedAttribute, 4> &attrs) {
    return UndeclaredOp(
        builder.create(OperationState(loc, description.name, operands, types, attrs)));
  }
  template <typename... Arguments>
  static UndeclaredOp create(OpBuilder &builder, Location loc, const Arguments &...arguments) {
    return UndeclaredOp(
        drr::create(builder, loc, description, description.attributes, {argument(arguments)...}));
  }

private:
  Operation *op;
};

} // namespace mlir::tfx::drr

#endif // TFX_REWRITE_UNDECLAREDOP_H
