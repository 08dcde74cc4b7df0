// A stub is a tensor without content, whose `version_number` is the complement of an index.

#include "tfx/Graph/DetachedWeights.h"

#include "Converter.h"

namespace mlir::tfx {
namespace {

using google::protobuf::Message;

constexpr size_t kMinDetachedBytes = 1024;

/// Empty unless the attribute holds the tensor as a GraphDef does.
StringRef getContent(ElementsAttr value) {
  size_t size = value.getNumElements() * tf_type::getElementBytes(value.getElementType());
  return tf_type::getRawBytes(value).size() == size ? tf_type::getRawBytes(value) : "";
}

/// A message in binary form, some of whose bytes are elsewhere. Fields may come in any order, so
/// those with such bytes are appended to the rest.
class Encoding {
public:
  explicit Encoding(StringRef content) : inserts{{0, content}}, insertedBytes(content.size()) {}
  explicit Encoding(const Message &message) : text(message.SerializeAsString()) {}
  Encoding() = default;

  size_t size() const { return text.size() + insertedBytes; }

  Encoding &add(int field, const Encoding &value) {
    text += graph::encodeFieldStart(field, value.size());
    for (auto [offset, bytes] : value.inserts)
      inserts.emplace_back(text.size() + offset, bytes);
    insertedBytes += value.insertedBytes;
    text += value.text;
    return *this;
  }

  void write(raw_ostream &os) const {
    size_t done = 0;
    for (auto [offset, bytes] : inserts)
      os << StringRef(text).slice(std::exchange(done, offset), offset) << bytes;
    os << StringRef(text).substr(done);
  }

private:
  std::string text;
  std::vector<std::pair<size_t, StringRef>> inserts;
  size_t insertedBytes = 0;
};

Encoding encodeNode(const proto::NodeDef &node, ArrayRef<StringRef> weights) {
  auto isStub = [&](const proto::AttrEntry &entry) {
    return static_cast<uint32_t>(~entry.value().tensor().version_number()) < weights.size();
  };
  if (llvm::none_of(node.attr(), isStub))
    return Encoding(node);
  proto::NodeDef rest = node;
  rest.clear_attr();
  Encoding encoding(rest);
  for (proto::AttrEntry entry : node.attr()) {
    if (!isStub(entry)) {
      encoding.add(proto::NodeDef::kAttrFieldNumber, Encoding(entry));
      continue;
    }
    proto::Tensor stub = entry.value().tensor();
    Encoding content(weights[~stub.version_number()]);
    stub.clear_version_number();
    entry.clear_value();
    Encoding value;
    value.add(proto::AttrValue::kTensorFieldNumber,
              Encoding(stub).add(proto::Tensor::kTensorContentFieldNumber, content));
    encoding.add(proto::NodeDef::kAttrFieldNumber,
                 Encoding(entry).add(proto::AttrEntry::kValueFieldNumber, value));
  }
  return encoding;
}

} // namespace

DetachedWeights::DetachedWeights(ModuleOp module) {
  graph::Converter converter(module.getContext());
  DenseMap<Attribute, Attribute> stubs;
  module.walk([&](Operation *op) {
    auto value = op->getAttrOfType<ElementsAttr>("value");
    if (!value || getContent(value).size() < kMinDetachedBytes)
      return;
    auto dtype = llvm::expectedToOptional(converter.exportType(value.getElementType()));
    if (!dtype)
      return;
    Attribute &stub = stubs[value];
    if (!stub) {
      proto::Tensor tensor;
      tensor.set_dtype(*dtype);
      *tensor.mutable_tensor_shape() = graph::Converter::exportShape(value.getType());
      tensor.set_version_number(~static_cast<int32_t>(weights.size()));
      weights.push_back(getContent(value));
      stub = tf_type::TensorProtoAttr::get(module.getContext(), value.getShapedType(),
                                           "tftensor$" + graph::toText(tensor));
    }
    op->setAttr("value", stub);
  });
}

llvm::Error DetachedWeights::write(const proto::GraphDef &graph, raw_ostream &os,
                                   function_ref<void(size_t)> announce) const {
  Encoding whole;
  for (const proto::NodeDef &node : graph.node())
    whole.add(proto::GraphDef::kNodeFieldNumber, encodeNode(node, weights));

  proto::FunctionDefLibrary gradients = graph.library();
  gradients.clear_function();
  Encoding library(gradients);
  for (const proto::FunctionDef &function : graph.library().function()) {
    proto::FunctionDef rest = function;
    rest.clear_node_def();
    Encoding encoding(rest);
    for (const proto::NodeDef &node : function.node_def())
      encoding.add(proto::FunctionDef::kNodeDefFieldNumber, encodeNode(node, weights));
    library.add(proto::FunctionDefLibrary::kFunctionFieldNumber, encoding);
  }
  if (graph.has_library())
    whole.add(proto::GraphDef::kLibraryFieldNumber, library);

  proto::GraphDef rest;
  rest.set_version(graph.version());
  if (graph.has_versions())
    *rest.mutable_versions() = graph.versions();
  if (graph.has_debug_info())
    *rest.mutable_debug_info() = graph.debug_info();
  size_t size = whole.size() + rest.ByteSizeLong();
  if (size > graph::kMaxMessageBytes)
    return graph::error("the graph takes {0} bytes, above protobuf's limit of 2 GB", size);
  if (announce)
    announce(size);
  whole.write(os);
  os << rest.SerializeAsString();
  return llvm::Error::success();
}

} // namespace mlir::tfx
