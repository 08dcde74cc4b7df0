// What is known of a tensor before it is computed, and how an op's rule and folder carry that on.

#ifndef TFX_DIALECT_TFSHAPES_H
#define TFX_DIALECT_TFSHAPES_H

#include "tfx/Dialect/TFTraits.h"

namespace mlir::TF {

/// A size, or an element of an integer tensor, that is not known.
inline constexpr int64_t kOpen = ShapedType::kDynamic;
/// TensorFlow's own limit.
inline constexpr int64_t kMaxRank = 254;

/// The sizes of a tensor, or the elements of an integer tensor. `{}` does not even say how many.
struct Shape : SmallVector<int64_t, 6> {
  Shape() = default;
  Shape(ArrayRef<int64_t> sizes) : SmallVector(sizes), isRanked(true) {}
  Shape(std::initializer_list<int64_t> sizes) : SmallVector(sizes), isRanked(true) {}

  static Shape of(Type type);
  static Shape scalar() { return open(0); }
  /// Unranked if `rank` is open, or more than TensorFlow allows.
  static Shape open(int64_t rank);

  int64_t rank() const { return isRanked ? static_cast<int64_t>(size()) : kOpen; }
  bool isStatic() const { return isRanked && !llvm::is_contained(*this, kOpen); }
  int64_t countElements() const;
  TensorType toType(Type element) const;

  /// Adds what `other` says. If they contradict, nothing changes and the result is false.
  bool narrow(const Shape &other);
  /// Keeps only what `other` says too.
  void widen(const Shape &other);
  /// Whether this says all that `other` does.
  bool implies(const Shape &other) const;

  bool operator==(const Shape &other) const {
    return isRanked == other.isRanked && llvm::equal(*this, other);
  }

  bool isRanked = false;
};

struct Content;

struct ValueKnowledge {
  /// What `type` says.
  static ValueKnowledge of(Type type);
  static ValueKnowledge of(ElementsAttr constant);

  /// The elements of an integer tensor. There are none if their number is unknown or large.
  Shape getIntegers() const;
  /// Sets the value of an i32 or i64 tensor, unless it does not fit.
  void setIntegers(RankedTensorType type, ArrayRef<int64_t> numbers);
  ElementsAttr getConstant() const { return isPartial ? nullptr : value; }

  /// Keeps only what `other` says too.
  void widen(const ValueKnowledge &other);
  bool operator==(const ValueKnowledge &other) const;

  Shape shape = {};
  /// Numbers, or null.
  ElementsAttr value = nullptr;
  /// Then the least integer of the type stands in `value` for each element that is open.
  bool isPartial = false;
  std::shared_ptr<const Content> content = nullptr;
};

/// What the variable behind a handle, or a tensor list, holds.
struct Content {
  bool operator==(const Content &) const = default;

  /// A variable's shape. Of a list, the elements of its `element_shape`, in which -1 allows any
  /// size.
  Shape declared = {};
  /// The `element_shape` is the scalar -1.
  bool allowsAnyRank = false;
  /// What holds for all that was put in a list. Absent if nothing was.
  std::optional<ValueKnowledge> item = std::nullopt;
  int64_t length = kOpen;
  /// Some places may be unset, and read as zeros.
  bool hasGaps = false;
  /// `declared` is what several variables or lists have in common.
  bool isChosen = false;
};

/// One run of a shape rule. The rule returns the shape of each result that it does not set itself.
/// It must be safe on any operands, and report a misfit only where the kernel fails.
class ShapeQuery {
public:
  /// Runs the rule of `op`. Without one, nothing is known of the results.
  ShapeQuery(Operation *op, ArrayRef<ValueKnowledge> operands);
  /// For an op with one result that is still to be built.
  ShapeQuery(ShapeRule *rule, ArrayRef<ValueKnowledge> operands, AttributeFinder attributes);

  /// Runs the op's folder too, for results of at most `maxBytes`.
  void fold(uint64_t maxBytes);

  const ValueKnowledge &operand(size_t index) const;
  const Shape &shape(size_t index) const { return operand(index).shape; }
  /// The shape of an operand that must have this rank.
  Shape shape(size_t index, int64_t rank);
  Shape integers(size_t index) const { return operand(index).getIntegers(); }
  /// The elements of an operand that must have `count` of them.
  Shape integers(size_t index, int64_t count);
  int64_t integer(size_t index) const;

  Attribute attribute(StringRef name) const { return op ? op->getAttr(name) : attributes(name); }
  bool flag(StringRef name) const;
  int64_t number(StringRef name, int64_t absent = 0) const;
  Shape numbers(StringRef name) const;
  StringRef text(StringRef name) const;

  /// Records the first reason why the op cannot run.
  Shape refuse(const Twine &reason);
  /// The one size or shape that the op needs both to be.
  int64_t same(int64_t lhs, int64_t rhs);
  Shape same(Shape lhs, const Shape &rhs);
  /// Counts a negative axis from the end. Open if either is, or if there is no such axis.
  int64_t axis(int64_t axis, int64_t rank);

  /// Null for an op that is still to be built.
  Operation *op = nullptr;
  ArrayRef<ValueKnowledge> operands;
  SmallVector<ValueKnowledge, 1> results;
  std::string misfit;
  /// The op cannot fail, and gives its first operand if it gives anything.
  bool changesNothing = false;

private:
  void run(ShapeRule *rule);

  AttributeFinder attributes;
};

} // namespace mlir::TF

#endif // TFX_DIALECT_TFSHAPES_H
