// The words that the rewrites of inference and of the targets need.

#include "tfx/Dialect/TF.h"
#include "tfx/Rewrite/Vocabulary.h"

namespace mlir::tfx::drr {

static ArrayRef<int64_t> sizesOf(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type ? type.getShape() : ArrayRef<int64_t>();
}

static Value int32s(OpBuilder &builder, Location loc, ArrayRef<int64_t> shape,
                    ArrayRef<int64_t> numbers) {
  auto narrow = llvm::map_to_vector(
      numbers, [](int64_t number) { return static_cast<int32_t>(std::max<int64_t>(number, -1)); });
  return TF::ConstOp::create(
      builder, loc,
      DenseElementsAttr::get(RankedTensorType::get(shape, builder.getI32Type()), ArrayRef(narrow)));
}

bool variesByChannel(Value constant, Value value) {
  ArrayRef<int64_t> sizes = sizesOf(constant);
  if (rankOf(constant) < 0 || rankOf(constant) > rankOf(value) || sizeAt(value, -1) <= 0)
    return false;
  return sizes.empty() ||
         (llvm::all_of(sizes.drop_back(), [](int64_t size) { return size == 1; }) &&
          (sizes.back() == 1 || sizes.back() == sizeAt(value, -1)));
}

bool hasKnownSizes(Value value) {
  ArrayRef<int64_t> sizes = sizesOf(value);
  auto fits = [](int64_t size) { return size != 0 && size <= std::numeric_limits<int32_t>::max(); };
  return rankOf(value) >= 0 && llvm::count_if(sizes, ShapedType::isDynamic) <= 1 &&
         llvm::all_of(sizes, fits);
}

Value knownSizes(OpBuilder &builder, Location loc, Value value, int64_t begin, int64_t count) {
  ArrayRef<int64_t> sizes = sizesOf(value);
  sizes =
      begin < 0 ? sizes.take_back(-begin) : sizes.drop_front(std::min(begin, std::ssize(sizes)));
  sizes = sizes.take_front(count);
  return int32s(builder, loc, std::ssize(sizes), sizes);
}

bool onlyRepeats(OpBuilder &builder, Value image, Value times, Value result, int64_t axis) {
  std::optional<SmallVector<int64_t>> counts = findIntegers(builder, times);
  if (!counts || counts->size() != 5 || rankOf(result) != 4 || !hasKnownSizes(result))
    return false;
  int64_t count = std::exchange((*counts)[axis + 1], 1);
  return llvm::count(*counts, 1) == 5 && llvm::all_of(llvm::seq(1, 4), [&](int64_t each) {
           return sizeAt(image, each) > 0 &&
                  sizeAt(result, each) == sizeAt(image, each) * (each == axis ? count : 1);
         });
}

Values testEachIndex(OpBuilder &builder, Operation *op) {
  Location loc = op->getLoc();
  SmallVector<OpFlow::Call, 1> branches = OpFlow(op).calls;
  auto call = [&](const OpFlow::Call &branch) {
    return TF::StatefulPartitionedCallOp::create(builder, loc, op->getResultTypes(),
                                                 branch.operands, branch.callee)
        .getResults();
  };
  OpBuilder::InsertionGuard outside(builder);
  std::optional<Values> outermost;
  auto give = [&](ValueRange values) {
    if (outermost)
      TF::YieldOp::create(builder, loc, values);
    else
      outermost.emplace(values.begin(), values.end());
  };
  // The last branch also serves each index that is out of range.
  for (auto [index, branch] : llvm::enumerate(ArrayRef(branches).drop_back())) {
    Value number = int32s(builder, loc, {}, static_cast<int64_t>(index));
    Value isTaken = createWith(builder, loc, {"tf.Equal"}, {}, op->getOperand(0), number);
    auto test =
        TF::IfRegionOp::create(builder, loc, op->getResultTypes(), isTaken,
                               builder.getNamedAttr("is_stateless", op->getAttr("is_stateless")));
    give(test.getResults());
    builder.createBlock(&test.getThenBranch());
    give(call(branch));
    builder.createBlock(&test.getElseBranch());
  }
  give(call(branches.back()));
  return outermost.value_or(Values());
}

} // namespace mlir::tfx::drr
