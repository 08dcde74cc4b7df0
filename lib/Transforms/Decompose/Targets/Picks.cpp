// Ops that take elements at known places along each axis, as Slice and ConcatV2.

#include "Sizes.h"

namespace mlir::tfx::drr {
namespace {

using Places = SmallVector<int64_t>;
/// For each axis, the places to take, or nothing for all in their order.
using Pick = SmallVector<std::optional<Places>>;

/// Each may cost a node.
constexpr int64_t kMaxRuns = 4096;

Places countPlaces(int64_t first, int64_t end, int64_t step = 1) {
  Places places;
  for (int64_t at = first; step > 0 ? at < end : at > end; at += step)
    places.push_back(at);
  return places;
}

/// Finds what an op takes for each of its results.
class PickFinder {
public:
  explicit PickFinder(Operation *op)
      : source(op->getOperand(isAnyOf(op, {"Split"}) ? 1 : 0)), op(op), sizes(getSizesOf(source)) {}

  /// Empty if the op is not known to pick.
  SmallVector<Pick> find() {
    picks.assign(op->getNumResults(), Pick(sizes.size()));
    bool isKnown = rankOf(source) >= 0 && (isAnyOf(op, {"StridedSlice"})         ? slice()
                                           : isAnyOf(op, {"ReverseV2"})          ? reverse()
                                           : isAnyOf(op, {"MirrorPad"})          ? mirror()
                                           : isAnyOf(op, {"Gather", "GatherV2"}) ? gather()
                                                                                 : split());
    return isKnown ? picks : SmallVector<Pick>();
  }

  Value source;

private:
  Places operand(unsigned index) { return getIntegersOf(op->getOperand(index)).value_or(Places()); }

  /// Nothing if there is no such axis, or if its size is open.
  std::optional<size_t> toAxis(ArrayRef<int64_t> number) {
    int64_t rank = std::ssize(sizes);
    if (number.size() != 1 || number[0] < -rank || number[0] >= rank ||
        sizeAt(source, number[0]) <= 0)
      return std::nullopt;
    return (number[0] + rank) % rank;
  }

  bool reverse() {
    return getIntegersOf(op->getOperand(1)) && llvm::all_of(operand(1), [&](int64_t number) {
             std::optional<size_t> axis = toAxis(number);
             if (axis)
               picks[0][*axis] = countPlaces(sizes[*axis] - 1, -1, -1);
             return axis.has_value();
           });
  }

  bool mirror() {
    Places pads = operand(1);
    int64_t skips = getTextOf(op, "mode") == "REFLECT" ? 1 : 0;
    if (pads.size() != 2 * sizes.size())
      return false;
    for (auto [axis, size] : llvm::enumerate(sizes)) {
      int64_t before = pads[2 * axis];
      int64_t after = pads[2 * axis + 1];
      if (before == 0 && after == 0)
        continue;
      if (size == kOpen || std::max(before, after) > size - skips)
        return false;
      Places &places = picks[0][axis].emplace(countPlaces(before - 1 + skips, skips - 1, -1));
      places.append(countPlaces(0, size));
      places.append(countPlaces(size - 1 - skips, size - 1 - skips - after, -1));
    }
    return true;
  }

  bool gather() {
    std::optional<size_t> axis = toAxis(op->getNumOperands() > 2 ? operand(2) : Places{0});
    if (!axis || getIntegerOf(op, "batch_dims") != 0)
      return false;
    return llvm::all_of(picks[0][*axis].emplace(operand(1)),
                        [&](int64_t place) { return place >= 0 && place < sizes[*axis]; });
  }

  bool split() {
    bool hasLengths = isAnyOf(op, {"SplitV"});
    std::optional<size_t> axis = toAxis(isAnyOf(op, {"Unpack"}) ? Places{getIntegerOf(op, "axis")}
                                                                : operand(hasLengths ? 2 : 0));
    if (!axis)
      return false;
    Places lengths =
        hasLengths ? operand(1) : Places(picks.size(), sizes[*axis] / std::ssize(picks));
    llvm::replace(lengths, int64_t{-1}, sizes[*axis] - llvm::sum_of(lengths) - 1);
    if (lengths.size() != picks.size() || llvm::sum_of(lengths) != sizes[*axis])
      return false;
    int64_t first = 0;
    for (auto [pick, length] : llvm::zip(picks, lengths)) {
      pick[*axis] = countPlaces(first, first + length);
      first += length;
    }
    return true;
  }

  bool slice() {
    Places begins = operand(1);
    Places ends = operand(2);
    Places steps = operand(3);
    auto has = [&](StringRef mask, size_t entry) {
      return (getIntegerOf(op, mask) >> entry & 1) != 0;
    };
    if (begins.empty() || begins.size() >= 64 || ends.size() != begins.size() ||
        steps.size() != begins.size() || llvm::is_contained(steps, 0))
      return false;
    auto entries = llvm::seq(begins.size());
    int64_t named = llvm::count_if(entries, [&](size_t entry) {
      return !has("ellipsis_mask", entry) && !has("new_axis_mask", entry);
    });
    size_t axis = 0;
    for (size_t entry : entries) {
      if (has("ellipsis_mask", entry))
        axis += std::max<int64_t>(std::ssize(sizes) - named, 0);
      if (has("ellipsis_mask", entry) || has("new_axis_mask", entry))
        continue;
      if (axis >= sizes.size())
        return false;
      int64_t size = sizes[axis];
      std::optional<Places> &places = picks[0][axis++];
      bool shrinks = has("shrink_axis_mask", entry);
      if (!shrinks && steps[entry] == 1 && (has("begin_mask", entry) || begins[entry] == 0) &&
          has("end_mask", entry))
        continue;
      if (size == kOpen)
        return false;
      int64_t step = std::clamp(steps[entry], -size, size);
      int64_t low = step > 0 ? 0 : -1;
      auto place = [&](int64_t bound) {
        return std::clamp(bound < 0 ? bound + size : bound, low, low + size);
      };
      int64_t first = has("begin_mask", entry) ? (step > 0 ? 0 : size - 1) : place(begins[entry]);
      int64_t end = has("end_mask", entry) ? (step > 0 ? size : -1) : place(ends[entry]);
      if (shrinks && (begins[entry] < -size || begins[entry] >= size))
        return false;
      places = shrinks ? Places{place(begins[entry])} : countPlaces(first, end, step);
    }
    return true;
  }

  Operation *op;
  Sizes sizes;
  SmallVector<Pick> picks;
};

/// Each is a first place, and how many follow one another from there.
SmallVector<std::pair<int64_t, int64_t>> findRuns(ArrayRef<int64_t> places) {
  SmallVector<std::pair<int64_t, int64_t>> runs;
  for (int64_t place : places) {
    if (runs.empty() || runs.back().first + runs.back().second != place)
      runs.emplace_back(place, 0);
    ++runs.back().second;
  }
  return runs;
}

Value sliceAlong(OpBuilder &builder, Location loc, Value value, size_t axis, int64_t first,
                 int64_t count) {
  Sizes sizes = getSizesOf(value);
  if (std::exchange(sizes[axis], count) == count)
    return value;
  Sizes begins(sizes.size(), 0);
  Sizes counts(sizes.size(), -1);
  begins[axis] = first;
  counts[axis] = count;
  return makeOp(builder, loc, "tf.Slice",
                {value, makeInt32s(builder, loc, begins), makeInt32s(builder, loc, counts)}, value,
                sizes);
}

/// A pool with a window of one pixel does in one op what would take a slice for each place.
Value strideAlong(OpBuilder &builder, Location loc, Value value, size_t axis,
                  const Places &places) {
  value = sliceAlong(builder, loc, value, axis, places[0], places.back() + 1 - places[0]);
  Sizes sizes = getSizesOf(value);
  Sizes image = {productOf(ArrayRef(sizes).take_front(axis)), sizes[axis], 1,
                 productOf(ArrayRef(sizes).drop_front(axis + 1))};
  value = viewAs(builder, loc, value, image);
  image[1] = sizes[axis] = std::ssize(places);
  auto attribute = [&](StringRef name, int64_t rows) {
    return builder.getNamedAttr(name, builder.getI64ArrayAttr({1, rows, 1, 1}));
  };
  value = makeOp(builder, loc, "tf.MaxPool", value, value, image,
                 {attribute("ksize", 1), attribute("strides", places[1] - places[0]),
                  builder.getNamedAttr("padding", builder.getStringAttr("VALID"))});
  return viewAs(builder, loc, value, sizes);
}

Value pickAlong(OpBuilder &builder, Location loc, Value value, size_t axis, const Places &places) {
  constexpr size_t kFewRuns = 4;
  SmallVector<std::pair<int64_t, int64_t>> runs = findRuns(places);
  if (runs.size() > kFewRuns && places[1] > places[0] && hasKnownSizes(value) &&
      dtypeOf(value).isF32() &&
      places == countPlaces(places[0], places.back() + 1, places[1] - places[0]))
    return strideAlong(builder, loc, value, axis, places);
  Values parts;
  for (auto [first, count] : runs)
    parts.push_back(sliceAlong(builder, loc, value, axis, first, count));
  if (parts.size() == 1)
    return parts[0];
  Sizes sizes = getSizesOf(value);
  sizes[axis] = std::ssize(places);
  parts.push_back(makeInt32s(builder, loc, static_cast<int64_t>(axis), {}));
  return makeOp(builder, loc, "tf.ConcatV2", parts, value, sizes);
}

} // namespace

bool hasIdleEntries(Value result) {
  Operation *op = result.getDefiningOp();
  int64_t ellipsis = getIntegerOf(op, "ellipsis_mask");
  int64_t added = getIntegerOf(op, "new_axis_mask");
  int64_t shrunk = getIntegerOf(op, "shrink_axis_mask");
  int64_t begins = getIntegerOf(op, "begin_mask");
  int64_t ends = getIntegerOf(op, "end_mask");
  auto differs = [&](unsigned operand, int64_t mask, int64_t usual) {
    return llvm::any_of(llvm::enumerate(getIntegersOf(op->getOperand(operand)).value_or(Places())),
                        [&](auto entry) {
                          return entry.index() < 64 && (mask >> entry.index() & 1) != 0 &&
                                 entry.value() != usual;
                        });
  };
  return ((ellipsis & added) | ((ellipsis | added) & shrunk) |
          ((ellipsis | added | shrunk) & (begins | ends))) != 0 ||
         differs(1, begins | ellipsis | added, 0) || differs(2, ends | ellipsis | added, 0) ||
         differs(3, ellipsis | added | shrunk, 1);
}

bool canPick(Value result) {
  Operation *op = result.getDefiningOp();
  PickFinder finder(op);
  SmallVector<Pick> picks = finder.find();
  auto isFew = [](const std::optional<Places> &places) {
    return !places || (!places->empty() && std::ssize(findRuns(*places)) <= kMaxRuns);
  };
  bool keepsAxes =
      isAnyOf(op, {"MirrorPad", "ReverseV2", "Split", "SplitV"}) ||
      (rankOf(result) == rankOf(finder.source) && getIntegerOf(op, "new_axis_mask") == 0);
  return !picks.empty() && (keepsAxes || llvm::all_of(op->getResults(), hasKnownSizes)) &&
         llvm::all_of(picks, [&](const Pick &pick) { return llvm::all_of(pick, isFew); });
}

Values pickBySlices(OpBuilder &builder, Location loc, Value result) {
  Operation *op = result.getDefiningOp();
  PickFinder finder(op);
  Values values;
  for (auto [pick, old] : llvm::zip(finder.find(), op->getResults())) {
    Value value = finder.source;
    for (auto [axis, places] : llvm::enumerate(pick))
      if (places)
        value = pickAlong(builder, loc, value, axis, *places);
    values.push_back(hasKnownSizes(old) ? viewAs(builder, loc, value, getSizesOf(old)) : value);
  }
  return values;
}

} // namespace mlir::tfx::drr
