#include "Numbers.h"

#include <bit>
#include <cmath>

namespace mlir::TF::folders {
namespace {

// APFloat takes 100 times as long for a weight. These have no branch, so loops of them vectorize.

constexpr uint32_t kSign = 0x8000'0000;
constexpr uint32_t kInfinity = 0x7f80'0000;
/// A half has 13 bits less of fraction than a float, and its exponent's bias is 112 less.
constexpr int kHalfShift = 13;
constexpr uint32_t kHalfBias = 112U << 23;

uint32_t roundToEven(uint32_t bits, int dropped) {
  return (bits + (1U << (dropped - 1)) - 1 + ((bits >> dropped) & 1)) >> dropped;
}

uint16_t toBrainFloat(float number) {
  auto bits = std::bit_cast<uint32_t>(number);
  return std::isnan(number) ? (bits >> 16) | 0x40 : roundToEven(bits, 16);
}

uint16_t toHalf(float number) {
  auto bits = std::bit_cast<uint32_t>(number);
  float size = std::abs(number);
  // Beside 0.5, a float's last place is that of a denormal half.
  uint32_t denormal = std::bit_cast<uint32_t>(size + 0.5F) - std::bit_cast<uint32_t>(0.5F);
  uint32_t normal = roundToEven((bits & ~kSign) - kHalfBias, kHalfShift);
  uint32_t finite = size < 0x1p-14F ? denormal : normal;
  uint32_t other = std::isnan(number) ? 0x7e00 : 0x7c00;
  return ((bits & kSign) >> 16) | (size < 0x1p16F ? finite : other);
}

float fromHalf(uint16_t half) {
  uint32_t shifted = (half & 0x7fffU) << kHalfShift;
  float finite = std::bit_cast<float>(shifted) * 0x1p112F;
  uint32_t size = finite < 0x1p16F ? std::bit_cast<uint32_t>(finite) : shifted | kInfinity;
  return std::bit_cast<float>(size | ((half & 0x8000U) << 16));
}

template <typename Stored, typename Number, typename Convert = std::identity>
void loadAs(Reader &reader, MutableArrayRef<Number> numbers, Convert convert = {}) {
  std::array<Stored, kChunk> stored;
  reader.read(reinterpret_cast<char *>(stored.data()), numbers.size());
  std::transform(stored.begin(), stored.begin() + numbers.size(), numbers.begin(), convert);
}

template <typename Stored, typename Number, typename Convert = std::identity>
char *storeAs(ArrayRef<Number> numbers, char *into, Convert convert = {}) {
  auto *first = reinterpret_cast<Stored *>(into);
  return reinterpret_cast<char *>(std::transform(numbers.begin(), numbers.end(), first, convert));
}

template <typename Signed>
void loadIntegers(Reader &reader, Type element, MutableArrayRef<Integer> numbers) {
  if (element.isUnsignedInteger())
    return loadAs<std::make_unsigned_t<Signed>>(reader, numbers);
  loadAs<Signed>(reader, numbers);
}

size_t getLogWidth(Type element) { return llvm::Log2_64(tf_type::getElementBytes(element)); }

} // namespace

bool isPlainNumber(Type element) {
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(element) ||
         (element.isInteger() &&
          llvm::is_contained({1U, 8U, 16U, 32U, 64U}, element.getIntOrFloatBitWidth()));
}

void load(Reader &reader, Type element, MutableArrayRef<double> numbers) {
  if (element.isF16())
    return loadAs<uint16_t>(reader, numbers, [](uint16_t half) { return fromHalf(half); });
  if (element.isBF16())
    return loadAs<uint16_t>(reader, numbers,
                            [](uint32_t high) { return std::bit_cast<float>(high << 16); });
  element.isF32() ? loadAs<float>(reader, numbers) : loadAs<double>(reader, numbers);
}

void load(Reader &reader, Type element, MutableArrayRef<Integer> numbers) {
  constexpr std::array kLoads = {loadIntegers<int8_t>, loadIntegers<int16_t>, loadIntegers<int32_t>,
                                 loadIntegers<int64_t>};
  kLoads[getLogWidth(element)](reader, element, numbers);
}

// The kernels reach the 16-bit floats through f32.
char *store(ArrayRef<double> numbers, Type element, char *into) {
  if (element.isF16())
    return storeAs<uint16_t>(numbers, into, [](float number) { return toHalf(number); });
  if (element.isBF16())
    return storeAs<uint16_t>(numbers, into, [](float number) { return toBrainFloat(number); });
  return element.isF32() ? storeAs<float>(numbers, into) : storeAs<double>(numbers, into);
}

char *store(ArrayRef<Integer> numbers, Type element, char *into) {
  if (element.isInteger(1))
    return storeAs<bool>(numbers, into);
  constexpr std::array kStores = {storeAs<uint8_t, Integer>, storeAs<uint16_t, Integer>,
                                  storeAs<uint32_t, Integer>, storeAs<uint64_t, Integer>};
  return kStores[getLogWidth(element)](numbers, into, {});
}

bool flushDenormals(MutableArrayRef<double> numbers, Type element) {
  // The kernels compute on halves in f32, where none is denormal.
  if (element.isF16())
    return false;
  double least =
      element.isF64() ? std::numeric_limits<double>::min() : std::numeric_limits<float>::min();
  auto isDenormal = [&](double number) { return std::abs(number) < least && number != 0; };
  // Unlike a count, this vectorizes with no more than SSE2.
  uint64_t found = 0;
  for (double number : numbers)
    found |= std::bit_cast<uint64_t>(std::abs(number) < least ? std::abs(number) : 0.0);
  if (found == 0)
    return false;
  for (double &number : numbers)
    number = isDenormal(number) ? std::copysign(0.0, number) : number;
  return true;
}

std::pair<Integer, Integer> getLimits(Type element) {
  Integer count = Integer{1} << element.getIntOrFloatBitWidth();
  Integer least = element.isUnsignedInteger() || element.isInteger(1) ? 0 : -count / 2;
  return {least, least + count - 1};
}

} // namespace mlir::TF::folders
