#ifndef TFX_LIB_TARGET_PROTO_CONVERTER_H
#define TFX_LIB_TARGET_PROTO_CONVERTER_H

#include "Signatures.h"
#include "tfx/Dialect/TFType.h"

namespace mlir::tfx::graph {

inline constexpr int kRefOffset = 100;

inline proto::DataType withoutRef(proto::DataType dtype) {
  return dtype > kRefOffset ? static_cast<proto::DataType>(dtype - kRefOffset) : dtype;
}

/// Converts types, tensors and attributes in both directions.
class Converter {
public:
  explicit Converter(MLIRContext *context);

  Expected<Type> importType(proto::DataType dtype) const;
  /// Takes an element type or a tensor type.
  Expected<proto::DataType> exportType(Type type) const;

  Expected<tf_type::ShapeAttr> importShape(const proto::TensorShape &shape) const;
  /// Unranked without a `shape`.
  Expected<TensorType> importTensorType(Type element, const proto::TensorShape *shape) const;
  Expected<TensorType> importTensorType(proto::DataType dtype,
                                        const proto::TensorShape *shape) const;
  static proto::TensorShape exportShape(Type type);

  /// Makes a resource or a variant say what it holds.
  Expected<Type> importSubtypes(Type element, ArrayRef<proto::DtypeAndShape> subtypes) const;
  /// The same, from `_handle_dtypes` and `_handle_shapes`. Any other `element` stays as it is.
  Expected<Type> importHandleData(Type element, const AttrEntries &entries) const;
  /// Sets those two, if `type` has subtypes.
  Error exportHandleData(Type type, AttrEntries &entries) const;

  Expected<ElementsAttr> importTensor(const proto::Tensor &tensor);
  Error exportTensor(ElementsAttr value, proto::Tensor &tensor);

  /// Adds `prefix` + key, and for a function's own attributes `prefix` + key + `.name`.
  Error importAttr(const proto::AttrEntry &entry, StringRef prefix, NamedAttrList &attrs);
  /// The inverse, for those of `attrs` that start with `prefix`.
  Error exportAttrs(ArrayRef<NamedAttribute> attrs, StringRef prefix, AttrEntries &entries,
                    const Signature *signature = nullptr);

  /// Exports a tensor of one repeated value in full, as some readers need, until that has added
  /// 256 MiB to the graph. A tensor that would pass the limit keeps the short form.
  bool expandsSplats = false;
  /// Gives every node `_output_shapes`, not only those that have it.
  bool writesShapes = false;

private:
  /// Whether a splat that takes `size` bytes in full is written so. It then counts as padding.
  bool takeExpansion(uint64_t size);
  Expected<Attribute> importValue(const proto::AttrValue &value, const Twine &name,
                                  NamedAttrList &attrs);
  Error exportValue(Attribute attr, bool isText, proto::AttrValue &value);

  MLIRContext *context;
  DenseMap<int, Type> types;
  /// Bytes that tensors gained by repeating their last value.
  uint64_t paddedBytes = 0;
  uint64_t exportedBytes = 0;
};

} // namespace mlir::tfx::graph

#endif // TFX_LIB_TARGET_PROTO_CONVERTER_H
