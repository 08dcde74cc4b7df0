#ifndef TFX_DIALECT_VALUEATTRIBUTES_H
#define TFX_DIALECT_VALUEATTRIBUTES_H

#include "mlir/IR/Operation.h"

namespace mlir::TF {

/// An attribute that describes an op's operands or results, and so goes stale when those change.
struct ValueAttribute {
  enum Side : uint8_t { Operands, Results };
  enum Form : uint8_t {
    /// A list with an entry for each value.
    List,
    /// Such a list of shapes.
    Shapes,
    /// A list of the positions of some values.
    Positions,
    /// How many values come first.
    Count,
    /// It only repeats what the types say, or cannot be edited.
    Opaque,
  };

  llvm::StringLiteral name;
  Side side;
  Form form;
};

inline constexpr auto kValueAttributes = [] {
  using enum ValueAttribute::Side;
  using enum ValueAttribute::Form;
  return std::to_array<ValueAttribute>({
      {"T", Operands, Opaque},
      {"Tin", Operands, Opaque},
      {"Tcaptured", Operands, Opaque},
      {"arg_attrs", Operands, List},
      {"input_sharding_configuration", Operands, List},
      {"_read_only_resource_inputs", Operands, Positions},
      {"Tout", Results, List},
      {"res_attrs", Results, List},
      {"output_sharding_configuration", Results, List},
      {"output_shapes", Results, Shapes},
      {"_output_shapes", Results, Shapes},
      {"_xla_inferred_shapes", Results, Shapes},
      {"_num_original_outputs", Results, Count},
      {"_handle_dtypes", Results, Opaque},
      {"_handle_shapes", Results, Opaque},
      {"_tfx_extra", Results, Opaque},
  });
}();

inline bool describesValues(StringRef name) {
  return llvm::any_of(kValueAttributes, [&](const auto &known) { return known.name == name; });
}

/// The attributes of `op` that hold for an op like it with other operands and results.
inline NamedAttrList getGeneralAttrs(Operation *op) {
  return NamedAttrList(llvm::filter_to_vector(op->getAttrDictionary(), [](NamedAttribute attr) {
    return !describesValues(attr.getName());
  }));
}

} // namespace mlir::TF

#endif // TFX_DIALECT_VALUEATTRIBUTES_H
