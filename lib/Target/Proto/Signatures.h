#ifndef TFX_LIB_TARGET_PROTO_SIGNATURES_H
#define TFX_LIB_TARGET_PROTO_SIGNATURES_H

#include "Support.h"

namespace mlir::tfx::graph {

using Args = google::protobuf::RepeatedPtrField<proto::OpDef::Arg>;

/// An op's signature, and how TensorFlow's own dialect spells the op.
struct Signature {
  proto::OpDef def;
  /// The attributes that the dialect leaves out, because the types say the same.
  SmallVector<StringRef> implied;
  bool hasOperandSegments = false;
  bool hasResultSegments = false;

  const proto::OpDef::Attr *findAttr(StringRef name) const;
};

/// Looks in the extra ops and then in TensorFlow's registry.
Expected<const Signature &> findSignature(StringRef op);
/// The same, but null for an unknown op.
const Signature *lookupSignature(StringRef op);

proto::OpList getExtraOps();

/// The attribute that gives the length of a list argument; empty for a single tensor.
inline StringRef lengthAttr(const proto::OpDef::Arg &arg) {
  return arg.number_attr().empty() ? arg.type_list_attr() : arg.number_attr();
}

} // namespace mlir::tfx::graph

#endif // TFX_LIB_TARGET_PROTO_SIGNATURES_H
