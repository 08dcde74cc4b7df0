#ifndef TFX_LIB_TARGET_PROTO_SUPPORT_H
#define TFX_LIB_TARGET_PROTO_SUPPORT_H

#include "RunnerProtocol.h"
#include "tfx/Dialect/TFType.h"
#include "tfx/Graph/graph.pb.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::tfx::graph {

using llvm::Error;
using llvm::Expected;
using AttrEntries = google::protobuf::RepeatedPtrField<proto::AttrEntry>;
using NodeDefs = google::protobuf::RepeatedPtrField<proto::NodeDef>;

/// Protobuf's own limit.
inline constexpr size_t kMaxMessageBytes = std::numeric_limits<int>::max();

/// Holds, in text form, the fields of a message that MLIR has no place for.
using tf_type::kNodeExtra;

inline constexpr llvm::StringLiteral kHandleDtypes = "_handle_dtypes";
inline constexpr llvm::StringLiteral kHandleShapes = "_handle_shapes";

inline constexpr llvm::StringLiteral kStateful = "tf.signature.is_stateful";
inline constexpr llvm::StringLiteral kGradient = "tf.gradient";
inline constexpr llvm::StringLiteral kUniqueId = "tf._resource_arg_unique_id";
inline constexpr llvm::StringLiteral kVersions = "tf.versions";

template <typename... Args>
Error error(const char *format, Args &&...args) {
  return llvm::createStringError(llvm::formatv(format, std::forward<Args>(args)...).str());
}

/// As in a map, the last entry for a key counts.
inline const proto::AttrValue *findAttr(const AttrEntries &entries, StringRef key) {
  for (const proto::AttrEntry &entry : llvm::reverse(entries))
    if (entry.key() == key)
      return &entry.value();
  return nullptr;
}

inline proto::AttrValue &setAttr(AttrEntries &entries, StringRef key) {
  auto entry = llvm::find_if(entries, [&](const auto &other) { return other.key() == key; });
  proto::AttrEntry &found = entry == entries.end() ? *entries.Add() : *entry;
  found.set_key(key.str());
  found.mutable_value()->Clear();
  return *found.mutable_value();
}

/// Visits the nodes of the graph, for which `function` is empty, and those of its library.
inline void forEachNode(proto::GraphDef &graph,
                        function_ref<void(proto::NodeDef &node, StringRef function)> visit) {
  for (proto::NodeDef &node : *graph.mutable_node())
    visit(node, "");
  if (graph.has_library())
    for (proto::FunctionDef &function : *graph.mutable_library()->mutable_function())
      for (proto::NodeDef &node : *function.mutable_node_def())
        visit(node, function.signature().name());
}

/// What comes before a field of `size` bytes in the binary form.
std::string encodeFieldStart(uint64_t field, uint64_t size);

std::string toText(const google::protobuf::Message &message);

/// With `findAnyType`, which gives the message that an `Any` names, unknown fields are skipped.
using AnyTypeFinder = function_ref<const google::protobuf::Descriptor *(StringRef name)>;
Error mergeText(StringRef text, google::protobuf::Message &message, AnyTypeFinder findAnyType = {});

} // namespace mlir::tfx::graph

#endif // TFX_LIB_TARGET_PROTO_SUPPORT_H
