// The words about lists of operands and of results.

#include "tfx/Dialect/TFArrayOps.h"
#include "tfx/Transforms/Vocabulary.h"

namespace mlir::tfx::drr {

Value member(OpBuilder &builder, Location loc, ValueRange values, int64_t position) {
  position += position < 0 ? std::ssize(values) : 0;
  if (position >= 0 && position < std::ssize(values))
    return values[position];
  reportFault(builder, "takes a member that its list does not have");
  return values.empty() ? index(builder, loc, 0) : values.front();
}

Values positions(OpBuilder &builder, Location loc, ValueRange values) {
  return llvm::map_to_vector<4>(llvm::seq<int64_t>(std::ssize(values)),
                                [&](int64_t position) { return index(builder, loc, position); });
}

Values map(OpBuilder &builder, Location loc, const OpDescription &op, ArrayRef<StringRef> names,
           ArrayRef<Argument> arguments) {
  SmallVector<size_t> lengths;
  for (const Argument &each : arguments)
    if (const auto *list = std::get_if<ValueRange>(&each))
      lengths.push_back(list->size());
  if (lengths.empty() || !llvm::all_equal(lengths))
    reportFault(builder, "maps over lists that are not of one length");

  Values mapped;
  for (size_t position : llvm::seq(lengths.empty() ? 0 : *llvm::min_element(lengths))) {
    SmallVector<Argument> members(arguments);
    for (Argument &each : members)
      if (const auto *list = std::get_if<ValueRange>(&each))
        each = argument((*list)[position]);
    mapped.push_back(create(builder, loc, op, names, members)->getResult(0));
  }
  return mapped;
}

Value fold(OpBuilder &builder, Location loc, const OpDescription &op, ValueRange values) {
  Value combined = member(builder, loc, values, 0);
  for (Value next : values.drop_front(values.empty() ? 0 : 1))
    combined = createWith(builder, loc, op, {}, combined, next);
  return combined;
}

Value join(OpBuilder &builder, Location loc, ValueRange values, Value axis) {
  if (values.size() < 2)
    return member(builder, loc, values, 0);
  return TF::ConcatV2Op::create(builder, loc, values, axis);
}

} // namespace mlir::tfx::drr
