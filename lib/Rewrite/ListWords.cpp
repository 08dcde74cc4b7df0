// The words about lists of operands and of results.

#include "InferResults.h"
#include "tfx/Dialect/TFArrayOps.h"
#include "tfx/Dialect/TFSignatures.h"
#include "tfx/Rewrite/Vocabulary.h"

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

/// The element type of member `position` of the op's results, from the operand that shares it.
static Type findMemberType(OpBuilder &builder, Location loc, const OpDescription &op,
                           ArrayRef<ValueRange> operands, unsigned position) {
  if (op.inferTypes)
    return tf_type::getPlainElementType(op.inferTypes(builder, operands).front());
  const TF::OpSignature *signature = TF::findOpSignature(op.name.split('.').second);
  for (size_t index : llvm::seq(signature ? signature->inputs.size() : 0)) {
    const TF::OpSignature::Arg &input = signature->inputs.begin()[index];
    const TF::OpSignature::Arg &output = *signature->outputs.begin();
    if (*output.typeListAttr && StringRef(output.typeListAttr) == input.typeListAttr)
      return dtypeOf(member(builder, loc, operands[index], position));
    if (*output.typeAttr && StringRef(output.typeAttr) == input.typeAttr)
      return dtypeOf(member(builder, loc, operands[index], 0));
  }
  reportFault(builder, "makes a list whose element type no operand tells");
  return builder.getF32Type();
}

Values createList(OpBuilder &builder, Location loc, const OpDescription &op,
                  ArrayRef<StringRef> names, unsigned count, ArrayRef<Argument> arguments) {
  auto operands = llvm::map_to_vector(arguments.drop_back(names.size()), valuesOf);
  auto types = llvm::map_to_vector(llvm::seq(count), [&](unsigned position) -> Type {
    return UnrankedTensorType::get(findMemberType(builder, loc, op, operands, position));
  });
  Operation *made = create(builder, loc, op, names, arguments, types);
  for (auto [result, found] : llvm::zip(made->getResults(), inferResults(made)))
    result.setType(found.shape.toType(dtypeOf(result)));
  return made->getResults();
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
