// Finds the operands and attributes of any op by the names that TensorFlow's registry has for them.

#include "tfx/Dialect/TFSignatures.h"
#include "tfx/Transforms/TargetWords.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx::drr {

using Arguments = std::initializer_list<TF::OpSignature::Arg>;

/// The first of `values` whose entry has this name or this type attribute.
static Value findNamed(Operation *op, Arguments entries, ValueRange values, StringRef name,
                       StringRef sizesName) {
  auto counts = llvm::map_to_vector(entries, [](const TF::OpSignature::Arg &entry) {
    return StringRef(*entry.numberAttr != 0 ? entry.numberAttr : entry.typeListAttr);
  });
  for (auto [index, entry] : llvm::enumerate(entries)) {
    if (name != entry.name && name != entry.typeAttr)
      continue;
    auto [first, length] = findSegment(op, counts, index, values.size(), sizesName);
    return length == 0 ? nullptr : values[first];
  }
  return {};
}

Value findValue(Operation *op, StringRef name) {
  auto at = [](ValueRange values, size_t index) {
    return index < values.size() ? values[index] : nullptr;
  };
  const TF::OpSignature *signature = TF::findOpSignature(op->getName().stripDialect());
  Value found;
  if (name == "matched")
    found = at(op->getResults(), 0);
  else if (name == "first" || name == "second")
    found = at(op->getOperands(), name == "first" ? 0 : 1);
  else if (signature)
    found = findNamed(op, signature->inputs, op->getOperands(), name, "operandSegmentSizes");
  if (!found && signature)
    found = findNamed(op, signature->outputs, op->getResults(), name, "resultSegmentSizes");
  return found && isa<TensorType>(found.getType()) ? found : nullptr;
}

/// `text` is an AttrValue, as in `i: 1` or `list { i: 1 i: 2 }`.
static Attribute parseDefault(Builder builder, StringRef kind, StringRef text) {
  StringRef word = text.split(':').second.trim();
  int64_t integer = 0;
  double real = 0;
  if (kind == "bool")
    return builder.getBoolAttr(word == "true");
  if (kind == "string")
    return builder.getStringAttr(word.trim('"'));
  if (kind == "int" && llvm::to_integer(word, integer))
    return builder.getI64IntegerAttr(integer);
  if (kind == "float" && llvm::to_float(word, real))
    return builder.getF32FloatAttr(static_cast<float>(real));
  SmallVector<int64_t> integers;
  for (StringRef item : llvm::split(text, ' '))
    if (llvm::to_integer(item, integer))
      integers.push_back(integer);
  return kind == "list(int)" ? builder.getI64ArrayAttr(integers) : nullptr;
}

Attribute findAttribute(Operation *op, StringRef name) {
  if (Attribute stated = op->getAttr(name))
    return stated;
  if (const TF::OpSignature *signature = TF::findOpSignature(op->getName().stripDialect()))
    for (const TF::OpSignature::Attr &attribute : signature->attrs)
      if (name == attribute.name && (attribute.flags & TF::OpSignature::HasDefault) != 0)
        return parseDefault(Builder(op), attribute.kind, attribute.defaultValue);
  return {};
}

Operation *findProducer(Value value, StringRef name) {
  Operation *op = value.getDefiningOp();
  return op && op->getName().getStringRef() == name ? op : nullptr;
}

Operation *findOnlyUser(Value value, StringRef name) {
  Operation *op = value.hasOneUse() ? *value.user_begin() : nullptr;
  return op && op->getName().getStringRef() == name ? op : nullptr;
}

} // namespace mlir::tfx::drr
