#include "tfx/Rewrite/UndeclaredOp.h"

#include "mlir/Interfaces/InferTypeOpInterface.h"

namespace mlir::tfx::drr {

std::pair<unsigned, unsigned> findSegment(Operation *op, ArrayRef<StringRef> entries,
                                          unsigned index, unsigned total, StringRef sizesName) {
  // Of several lists, those whose length nothing states share the rest equally.
  auto stated = op->getAttrOfType<DenseI32ArrayAttr>(sizesName);
  SmallVector<int64_t> lengths;
  int64_t rest = total;
  for (auto [position, count] : llvm::enumerate(entries)) {
    int64_t length = count.empty() ? 1 : -1;
    if (stated && position < stated.asArrayRef().size())
      length = stated[position];
    else if (auto number = op->getAttrOfType<IntegerAttr>(count))
      length = number.getValue().getSExtValue();
    else if (auto types = op->getAttrOfType<ArrayAttr>(count))
      length = std::ssize(types);
    lengths.push_back(length);
    rest -= std::max<int64_t>(length, 0);
  }
  if (int64_t open = llvm::count(lengths, -1))
    llvm::replace(lengths, int64_t{-1}, rest / open);
  int64_t first = std::clamp<int64_t>(llvm::sum_of(ArrayRef(lengths).take_front(index)), 0, total);
  return {first, std::clamp<int64_t>(lengths[index], 0, total - first)};
}

Operation *create(OpBuilder &builder, Location loc, const OpDescription &op,
                  ArrayRef<StringRef> names, ArrayRef<Argument> arguments, TypeRange types) {
  OperationState state(loc, op.name);
  SmallVector<ValueRange> operands;
  SmallVector<int32_t> sizes;
  for (const Argument &operand : arguments.drop_back(names.size())) {
    operands.push_back(valuesOf(operand));
    state.addOperands(operands.back());
    sizes.push_back(operands.back().size());
  }
  for (auto [key, value] : llvm::zip(names, arguments.take_back(names.size())))
    if (Attribute attribute = std::get<Attribute>(value))
      state.addAttribute(key, attribute);
  if (op.hasOperandSegments)
    state.addAttribute("operandSegmentSizes", builder.getDenseI32ArrayAttr(sizes));
  if (!types.empty())
    state.addTypes(types);
  else if (op.inferTypes)
    state.addTypes(op.inferTypes(builder, operands));
  else // The inference of `tf` ops never fails.
    (void)state.name.getInterface<InferTypeOpInterface>()->inferReturnTypes(
        builder.getContext(), loc, state.operands,
        state.attributes.getDictionary(builder.getContext()), nullptr, {}, state.types);
  return builder.create(state);
}

Type getCommonShape(Type element, ValueRange values) {
  auto types = llvm::map_to_vector(values.getTypes(), [&](Type type) -> Type {
    return cast<TensorType>(type).cloneWith(std::nullopt, element);
  });
  return !types.empty() && llvm::all_equal(types) ? types[0] : UnrankedTensorType::get(element);
}

} // namespace mlir::tfx::drr
