// Folders of elementwise ops. They leave what the kernel would raise an error for, and denormal
// numbers, which the kernels flush to zero.

#include "Folding.h"
#include "mlir/Dialect/CommonFolders.h"
#include "mlir/Dialect/Traits.h"
#include "llvm/ADT/APSInt.h"

#include <cmath>

namespace mlir::TF::folders {
namespace {

using Float = std::optional<APFloat>;
using Integer = std::optional<APInt>;
using FloatRule = function_ref<Float(const APFloat &, const APFloat &)>;
using IntegerRule = function_ref<Integer(const APSInt &, const APSInt &)>;

/// The operands with the result's shape, as MLIR's common folders need them.
struct Elementwise {
  Elementwise(Operation *op, Operands values) {
    if (!areConstant(values))
      return;
    Integers shape;
    for (ElementsAttr value : values)
      if (value.getElementType() != values[0].getElementType() ||
          !OpTrait::util::getBroadcastedShape(Integers(shape), value.getShapedType().getShape(),
                                              shape))
        return;
    element = values[0].getElementType();
    type = getTypeIfWorthIt(op, values, shape, llvm::all_of(values, isSplat));
    if (type)
      for (ElementsAttr value : values)
        operands.push_back(broadcast(value));
  }

  ElementsAttr broadcast(ElementsAttr value) const {
    ArrayRef<int64_t> own = value.getShapedType().getShape();
    if (own == type.getShape())
      return asDense(value);
    Integers strides(type.getRank() - own.size());
    for (auto [size, stride] : llvm::zip(own, getStrides(own)))
      strides.push_back(size == 1 ? 0 : stride);
    return pickStrided(type.clone(type.getShape(), element), value, 0, strides);
  }

  APSInt withSign(const APInt &bits) const {
    return APSInt(bits, element.isUnsignedInteger() || element.isInteger(1));
  }

  /// Null if the op is not to be folded.
  RankedTensorType type;
  Type element;
  SmallVector<Attribute, 2> operands;
};

template <typename From, typename To, typename Rule>
ElementsAttr apply(const Elementwise &op, Rule rule) {
  using Value = From::ValueType;
  if (op.operands.size() == 2)
    return cast_or_null<ElementsAttr>(
        constFoldBinaryOpConditional<From, Value, void, To>(op.operands, op.type, rule));
  return cast_or_null<ElementsAttr>(constFoldUnaryOpConditional<From, Value, void, To>(
      op.operands, op.type, [&](const Value &x) { return rule(x, x); }));
}

/// The rule of a unary op gets its operand twice.
ElementsAttr arithmetic(Operation *op, Operands values, FloatRule onFloats,
                        IntegerRule onIntegers) {
  Elementwise spread(op, values);
  if (!spread.type || spread.type.getElementType() != spread.element)
    return {};
  if (isa<FloatType>(spread.element) && onFloats)
    return apply<FloatAttr, FloatAttr>(spread, [&](const APFloat &x, const APFloat &y) {
      Float result = x.isDenormal() || y.isDenormal() ? std::nullopt : onFloats(x, y);
      return result && result->isDenormal() ? std::nullopt : result;
    });
  if (isa<IntegerType>(spread.element) && onIntegers)
    return apply<IntegerAttr, IntegerAttr>(spread, [&](const APInt &x, const APInt &y) {
      return onIntegers(spread.withSign(x), spread.withSign(y));
    });
  return {};
}

ElementsAttr arithmetic(Operation *op, Operands values, auto rule) {
  return arithmetic(op, values, rule, rule);
}

/// `below`, `equal` and `above` are the results for each order; two NaNs are in none.
ElementsAttr compare(Operation *op, Operands values, bool below, bool equal, bool above) {
  Elementwise spread(op, values);
  if (!spread.type || !spread.type.getElementType().isInteger(1))
    return {};
  auto rule = [&](const auto &x, const auto &y) -> Integer {
    return APInt(1, x < y ? below : x > y ? above : x == y ? equal : below && above);
  };
  if (isa<FloatType>(spread.element))
    return apply<FloatAttr, IntegerAttr>(spread, [&](const APFloat &x, const APFloat &y) {
      return x.isDenormal() || y.isDenormal() ? std::nullopt : rule(x, y);
    });
  return apply<IntegerAttr, IntegerAttr>(spread, [&](const APInt &x, const APInt &y) {
    return rule(spread.withSign(x), spread.withSign(y));
  });
}

APFloat convert(APFloat x, const llvm::fltSemantics &semantics) {
  bool losesInfo = false;
  x.convert(semantics, APFloat::rmNearestTiesToEven, &losesInfo);
  return x;
}

APFloat inDouble(const APFloat &x, double (*function)(double)) {
  return convert(APFloat(function(x.convertToDouble())), x.getSemantics());
}

bool divides(const APSInt &x, const APSInt &y) {
  return !y.isZero() && (x.isUnsigned() || !x.isMinSignedValue() || !y.isAllOnes());
}

bool roundsUp(const APSInt &x, const APSInt &y) {
  return !(x % y).isZero() && x.isNegative() != y.isNegative();
}

/// Which of two zeros or NaNs a kernel takes depends on how it was vectorized.
ElementsAttr extreme(Operation *op, Operands values, bool isMaximum) {
  auto rule = [&](const auto &x, const auto &y) { return (x < y) == isMaximum ? y : x; };
  auto onFloats = [&](const APFloat &x, const APFloat &y) -> Float {
    return x < y || x > y || x.bitwiseIsEqual(y) ? Float(rule(x, y)) : std::nullopt;
  };
  return arithmetic(op, values, onFloats, rule);
}

} // namespace

ElementsAttr add(Operation *op, Operands values) { return arithmetic(op, values, std::plus()); }
ElementsAttr sub(Operation *op, Operands values) { return arithmetic(op, values, std::minus()); }
ElementsAttr mul(Operation *op, Operands values) {
  return arithmetic(op, values, std::multiplies());
}
ElementsAttr square(Operation *op, Operands values) { return mul(op, values); }
ElementsAttr neg(Operation *op, Operands values) {
  return arithmetic(op, values, [](const auto &x, const auto &) { return -x; });
}
ElementsAttr maximum(Operation *op, Operands values) { return extreme(op, values, true); }
ElementsAttr minimum(Operation *op, Operands values) { return extreme(op, values, false); }

ElementsAttr div(Operation *op, Operands values) {
  return arithmetic(op, values, std::divides(), [](const APSInt &x, const APSInt &y) {
    return divides(x, y) ? Integer(x / y) : std::nullopt;
  });
}

ElementsAttr floorDiv(Operation *op, Operands values) {
  return arithmetic(op, values, nullptr, [](const APSInt &x, const APSInt &y) {
    return divides(x, y) ? Integer(APInt(x / y) - roundsUp(x, y)) : std::nullopt;
  });
}

ElementsAttr floorMod(Operation *op, Operands values) {
  return arithmetic(op, values, nullptr, [](const APSInt &x, const APSInt &y) {
    return divides(x, y) ? Integer(roundsUp(x, y) ? (x % y) + y : x % y) : std::nullopt;
  });
}

ElementsAttr sqrt(Operation *op, Operands values) {
  auto rule = [](const APFloat &x, const APFloat &) {
    return inDouble(x, [](double y) { return std::sqrt(y); });
  };
  return arithmetic(op, values, rule, nullptr);
}

ElementsAttr rsqrt(Operation *op, Operands values) {
  auto rule = [](const APFloat &x, const APFloat &) {
    return inDouble(x, [](double y) { return 1 / std::sqrt(y); });
  };
  return arithmetic(op, values, rule, nullptr);
}

ElementsAttr logicalAnd(Operation *op, Operands values) {
  return arithmetic(op, values, nullptr, std::bit_and());
}
ElementsAttr logicalNot(Operation *op, Operands values) {
  return arithmetic(op, values, nullptr, [](const APSInt &x, const APSInt &) { return ~x; });
}

ElementsAttr less(Operation *op, Operands xy) { return compare(op, xy, true, false, false); }
ElementsAttr lessEqual(Operation *op, Operands xy) { return compare(op, xy, true, true, false); }
ElementsAttr equal(Operation *op, Operands xy) { return compare(op, xy, false, true, false); }
ElementsAttr notEqual(Operation *op, Operands xy) { return compare(op, xy, true, false, true); }
ElementsAttr greater(Operation *op, Operands xy) { return compare(op, xy, false, false, true); }
ElementsAttr greaterEqual(Operation *op, Operands xy) { return compare(op, xy, false, true, true); }

ElementsAttr cast(Operation *op, Operands values) {
  auto truncates = op->getAttrOfType<BoolAttr>("Truncate");
  Elementwise spread(op, values);
  if (!spread.type || (truncates && truncates.getValue()))
    return {};
  Type target = spread.type.getElementType();
  if (target == spread.element)
    return values[0];
  // The kernels of the 8-bit floats have rules of their own.
  for (Type type : {target, spread.element})
    if (!type.isInteger(1) && type.getIntOrFloatBitWidth() < (type.isInteger() ? 8 : 16))
      return {};

  unsigned width = target.getIntOrFloatBitWidth();
  auto real = dyn_cast<FloatType>(target);
  // The kernels reach the 16-bit floats through f32.
  auto round = [&](auto make) -> Float {
    APFloat wide = make(width == 64 ? APFloat::IEEEdouble() : APFloat::IEEEsingle());
    APFloat result = convert(wide, real.getFloatSemantics());
    return wide.isDenormal() || (result.isDenormal() && !target.isF16()) ? std::nullopt
                                                                         : Float(result);
  };
  if (spread.element.isInteger() && real)
    return apply<IntegerAttr, FloatAttr>(spread, [&](const APInt &x, const APInt &) {
      return round([&](const llvm::fltSemantics &semantics) {
        APFloat result(semantics);
        result.convertFromAPInt(x, spread.withSign(x).isSigned(), APFloat::rmNearestTiesToEven);
        return result;
      });
    });
  if (spread.element.isInteger())
    return apply<IntegerAttr, IntegerAttr>(spread, [&](const APInt &x, const APInt &) -> Integer {
      return width == 1 ? APInt(1, !x.isZero()) : APInt(spread.withSign(x).extOrTrunc(width));
    });
  auto isFlushed = [&](const APFloat &x) { return x.isDenormal() && !spread.element.isF16(); };
  if (real)
    return apply<FloatAttr, FloatAttr>(spread, [&](const APFloat &x, const APFloat &) {
      return isFlushed(x) ? std::nullopt : round([&](auto &wide) { return convert(x, wide); });
    });
  return apply<FloatAttr, IntegerAttr>(spread, [&](const APFloat &x, const APFloat &) -> Integer {
    if (width == 1)
      return isFlushed(x) ? std::nullopt : Integer(APInt(1, !x.isZero()));
    APSInt result(width, target.isUnsignedInteger());
    bool isExact = false;
    bool fits = x.convertToInteger(result, APFloat::rmTowardZero, &isExact) != APFloat::opInvalidOp;
    return fits ? Integer(result) : std::nullopt;
  });
}

} // namespace mlir::TF::folders
