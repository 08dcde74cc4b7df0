#include "Shifts.h"

#include "tfx/Dialect/TFMathOps.h"
#include "tfx/Dialect/TFNetworkOps.h"

#include <cmath>

namespace mlir::tfx {

template <typename Number>
static SmallVector<double> readMagnitudes(StringRef bytes) {
  SmallVector<double> sizes(bytes.size() / sizeof(Number));
  for (auto [index, size] : llvm::enumerate(sizes)) {
    Number number;
    std::memcpy(&number, bytes.substr(index * sizeof(Number)).bytes_begin(), sizeof(Number));
    size = std::abs(number);
  }
  return sizes;
}

SmallVector<double> getMagnitudes(Value constant) {
  ElementsAttr numbers = TF::getConstantTensor(constant);
  if (!numbers || tf_type::isElided(numbers) ||
      !isa<Float32Type, Float64Type>(numbers.getElementType()))
    return {};
  StringRef bytes = tf_type::getRawBytes(numbers);
  SmallVector<double> sizes = numbers.getElementType().isF32() ? readMagnitudes<float>(bytes)
                                                               : readMagnitudes<double>(bytes);
  if (!llvm::all_of(sizes, [](double size) { return std::isfinite(size); }))
    sizes.clear();
  return sizes;
}

template <typename Combine>
static void combineChannels(SmallVector<double> &own, ArrayRef<double> other, Combine combine) {
  own.resize(std::max(own.size(), other.size()), own.front());
  for (auto [channel, number] : llvm::enumerate(own))
    number = combine(number, other[channel % other.size()]);
}

// Beside a shift at the limit, the last place is 2^-14.
Shifts::Shifts(ShapedType result) : limit(result.getElementType().isF32() ? 0x1p9 : 0x1p38) {}

void Shifts::add(ArrayRef<double> shifts) { combineChannels(bounds, shifts, std::plus()); }

void Shifts::multiply(ArrayRef<double> scales) {
  combineChannels(bounds, scales, std::multiplies());
}

bool Shifts::areSmall() const {
  return llvm::all_of(bounds, [&](double bound) { return bound <= limit; });
}

bool Shifts::append(OpOperand &use) {
  Operation *op = use.getOwner();
  auto get = [&](unsigned operand) { return getMagnitudes(op->getOperand(operand)); };
  auto invert = [](SmallVector<double> numbers, auto inverse) {
    llvm::transform(numbers, numbers.begin(), inverse);
    return numbers;
  };
  if (isa<TF::FusedBatchNormOp, TF::FusedBatchNormV2Op, TF::FusedBatchNormV3Op>(op)) {
    enum : uint8_t { kScale = 1, kOffset, kMean, kVariance };
    auto stated = op->getAttrOfType<FloatAttr>("epsilon");
    double epsilon = stated ? stated.getValueAsDouble() : 0;
    // The variance says which digits matter.
    add(get(kMean));
    multiply(invert(get(kVariance), [&](double each) { return 1 / std::sqrt(each + epsilon); }));
    bool keepsDigits = areSmall();
    multiply(get(kScale));
    keepsDigits &= areSmall();
    add(get(kOffset));
    return keepsDigits;
  }
  if (!areSmall())
    return false;
  SmallVector<double> other = get(1 - use.getOperandNumber());
  if (!isa<TF::MulOp, TF::RealDivOp>(op)) {
    add(other);
    return true;
  }
  multiply(isa<TF::MulOp>(op) ? other : invert(other, [](double each) { return 1 / each; }));
  return areSmall();
}

} // namespace mlir::tfx
