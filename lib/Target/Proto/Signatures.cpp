#include "Signatures.h"

#include "tfx/Dialect/TFSignatures.h"
#include "tfx/Graph/GraphDef.h"
#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace mlir::tfx {
namespace graph {
namespace {

using TF::OpSignature;

void addArgs(ArrayRef<OpSignature::Arg> rows, Args &args) {
  for (const OpSignature::Arg &row : rows) {
    proto::OpDef::Arg &arg = *args.Add();
    arg.set_name(row.name);
    arg.set_type(static_cast<proto::DataType>(row.dtype));
    arg.set_type_attr(row.typeAttr);
    arg.set_number_attr(row.numberAttr);
    arg.set_type_list_attr(row.typeListAttr);
    arg.set_is_ref(row.flags & OpSignature::Ref);
  }
}

Signature convert(const OpSignature &row) {
  Signature signature;
  signature.def.set_is_stateful(row.flags & OpSignature::Stateful);
  addArgs(row.inputs, *signature.def.mutable_input_arg());
  addArgs(row.outputs, *signature.def.mutable_output_arg());
  for (const OpSignature::Attr &declared : row.attrs) {
    proto::OpDef::Attr &attr = *signature.def.add_attr();
    attr.set_name(declared.name);
    attr.set_type(declared.kind);
    if (declared.flags & OpSignature::HasDefault)
      llvm::cantFail(mergeText(declared.defaultValue, *attr.mutable_default_value()));
  }
  StringRef(row.implied).split(signature.implied, ' ', -1, /*KeepEmpty=*/false);
  signature.hasOperandSegments = row.flags & OpSignature::OperandSegments;
  signature.hasResultSegments = row.flags & OpSignature::ResultSegments;
  return signature;
}

/// A built-in signature is converted when it is first needed.
struct Registry {
  std::mutex mutex;
  llvm::StringMap<Signature> signatures;
  proto::OpList extraOps;
};

Registry &registry() {
  static Registry instance;
  return instance;
}

} // namespace

const proto::OpDef::Attr *Signature::findAttr(StringRef name) const {
  auto found = llvm::find_if(def.attr(), [&](const auto &attr) { return attr.name() == name; });
  return found == def.attr().end() ? nullptr : &*found;
}

const Signature *lookupSignature(StringRef op) {
  std::scoped_lock lock(registry().mutex);
  if (auto known = registry().signatures.find(op); known != registry().signatures.end())
    return &known->second;
  const OpSignature *row = TF::findOpSignature(op);
  return row ? &(registry().signatures[op] = convert(*row)) : nullptr;
}

Expected<const Signature &> findSignature(StringRef op) {
  if (const Signature *signature = lookupSignature(op))
    return *signature;
  if (op == "LegacyFedInput")
    return error("op '{0}' no longer exists; -tf-convert-legacy-fed-inputs makes it an input", op);
  return error("op '{0}' has no signature; give those of custom ops with --extra-ops", op);
}

proto::OpList getExtraOps() {
  std::scoped_lock lock(registry().mutex);
  return registry().extraOps;
}

} // namespace graph

void registerExtraOps(const proto::OpList &ops) {
  for (const proto::OpDef &op : ops.op()) {
    // A dump of a whole registry lists TensorFlow's own ops too.
    if (graph::lookupSignature(op.name()))
      continue;
    std::scoped_lock lock(graph::registry().mutex);
    graph::registry().signatures[op.name()].def = op;
    *graph::registry().extraOps.add_op() = op;
  }
}

} // namespace mlir::tfx
