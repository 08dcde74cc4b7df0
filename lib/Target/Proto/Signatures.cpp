#include "Signatures.h"

#include "tfx/Graph/GraphDef.h"
#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace mlir::tfx {
namespace graph {
namespace {

struct BuiltinOp {
  const char *name;
  const char *implied;
  bool hasOperandSegments;
  bool hasResultSegments;
  const char *def;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the generated rows give the length
constexpr BuiltinOp kBuiltinOps[] = {
#include "Dialect/TF/OpSignatures.inc"
};

/// A built-in signature is parsed when it is first needed.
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

Expected<const Signature &> findSignature(StringRef op) {
  std::scoped_lock lock(registry().mutex);
  if (auto known = registry().signatures.find(op); known != registry().signatures.end())
    return known->second;
  const auto *row =
      llvm::partition_point(kBuiltinOps, [&](const auto &other) { return other.name < op; });
  if (row == std::end(kBuiltinOps) || row->name != op)
    return error("op '{0}' has no signature; give those of custom ops with --extra-ops", op);
  Signature &signature = registry().signatures[op];
  llvm::cantFail(mergeText(row->def, signature.def));
  StringRef(row->implied).split(signature.implied, ' ', -1, /*KeepEmpty=*/false);
  signature.hasOperandSegments = row->hasOperandSegments;
  signature.hasResultSegments = row->hasResultSegments;
  return signature;
}

proto::OpList getExtraOps() {
  std::scoped_lock lock(registry().mutex);
  return registry().extraOps;
}

} // namespace graph

void registerExtraOps(const proto::OpList &ops) {
  for (const proto::OpDef &op : ops.op()) {
    // A dump of a whole registry lists TensorFlow's own ops too.
    if (!llvm::errorToBool(graph::findSignature(op.name()).takeError()))
      continue;
    std::scoped_lock lock(graph::registry().mutex);
    graph::registry().signatures[op.name()].def = op;
    *graph::registry().extraOps.add_op() = op;
  }
}

} // namespace mlir::tfx
