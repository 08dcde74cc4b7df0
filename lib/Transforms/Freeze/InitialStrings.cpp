// A TF2 model keeps the path of an asset in a variable, which its initializer assigns and reads.

#include "BoundTensors.h"
#include "tfx/Dialect/Copies.h"
#include "tfx/Dialect/TFVariableOps.h"

namespace mlir::tfx {
namespace {

struct Initialization {
  TF::AssignVariableOp assign;
  SmallVector<TF::ReadVariableOp> reads;
};

/// Holds an assignment only if that comes first and always runs, and all other uses are reads.
Initialization findInitialization(BlockArgument handle) {
  Initialization found;
  for (Operation *user : handle.getUsers()) {
    if (auto read = dyn_cast<TF::ReadVariableOp>(user))
      found.reads.push_back(read);
    else if (!found.assign && isa<TF::AssignVariableOp>(user))
      found.assign = cast<TF::AssignVariableOp>(user);
    else
      return {};
  }
  Block *body = handle.getOwner();
  bool comesFirst = found.assign && found.assign->getBlock() == body &&
                    llvm::all_of(found.reads, [&](Operation *read) {
                      Operation *outer = body->findAncestorOpInBlock(*read);
                      return outer && found.assign->isBeforeInBlock(outer);
                    });
  return comesFirst ? found : Initialization();
}

void resolve(const TensorUses &uses, ArrayRef<func::FuncOp> initializers, const HandleFlow &flow) {
  auto functionOf = [](BlockArgument argument) { return argument.getOwner()->getParentOp(); };
  auto used =
      llvm::filter_to_vector(uses.arguments, [](Value value) { return !value.use_empty(); });
  auto written = llvm::filter_to_vector(
      used, [&](BlockArgument argument) { return flow.findWriteOrReturn(argument); });
  if (written.size() != 1 || uses.namedBy)
    return;
  const auto *writer = llvm::find(initializers, functionOf(written[0]));
  if (writer == initializers.end() || llvm::any_of(used, [&](BlockArgument argument) {
        return std::find(initializers.begin(), writer, functionOf(argument)) != writer;
      }))
    return;
  auto [assign, reads] = findInitialization(written[0]);
  if (!assign)
    return;

  tf_saved_model::GlobalTensorOp tensor = uses.tensor;
  Value path = TF::lookThroughCopies(assign.getValue());
  if (path.getType() != tensor.getType())
    return;
  if (ElementsAttr constant = TF::getConstantTensor(path)) {
    tensor.setValueAttr(constant);
    return assign.erase();
  }
  if (used.size() != 1)
    return;
  for (TF::ReadVariableOp read : reads) {
    OpBuilder builder(read);
    read->replaceAllUsesWith(TF::IdentityOp::create(builder, read.getLoc(), read.getType(), path));
    read.erase();
  }
  assign.erase();
}

} // namespace

void resolveInitialStrings(ModuleOp module) {
  auto isString = [](tf_saved_model::GlobalTensorOp tensor) {
    return isa<tf_type::StringType>(tf_type::getPlainElementType(tensor.getType()));
  };
  if (llvm::none_of(module.getOps<tf_saved_model::GlobalTensorOp>(), isString))
    return;
  HandleFlow flow(module);
  SmallVector<func::FuncOp> initializers =
      tf_saved_model::getInitializers(module, flow.getSymbols());
  for (const TensorUses &uses : findTensorUses(module, flow))
    if (isString(uses.tensor))
      resolve(uses, initializers, flow);
}

} // namespace mlir::tfx
