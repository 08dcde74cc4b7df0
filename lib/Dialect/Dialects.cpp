#include "tfx/Dialect/Dialects.h"

#include "Inlining.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFDevice.h"
#include "tfx/Dialect/TFExecutor.h"
#include "tfx/Dialect/TFL.h"
#include "tfx/Dialect/TFSavedModel.h"

namespace mlir::tfx {
namespace {

/// Raise this, and add `upgradeFromVersion`, when an op's properties change.
constexpr uint64_t kBytecodeVersion = 1;

struct VersionedBytecode : BytecodeDialectInterface {
  explicit VersionedBytecode(Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  struct Version : DialectVersion {
    uint64_t number = 0;
  };

  void writeVersion(DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(kBytecodeVersion);
  }

  std::unique_ptr<DialectVersion> readVersion(DialectBytecodeReader &reader) const override {
    auto version = std::make_unique<Version>();
    if (failed(reader.readVarInt(version->number)))
      return nullptr;
    if (version->number <= kBytecodeVersion)
      return version;
    reader.emitError("the bytecode has version ")
        << version->number << " of dialect " << getDialect()->getNamespace()
        << ", and this build reads up to version " << kBytecodeVersion << "; use a newer release";
    return nullptr;
  }
};

/// Keeps MLIR from hoisting a constant out of an island, a cluster, a launch or a replica.
struct ConstantsStayInside : DialectFoldInterface {
  explicit ConstantsStayInside(Dialect *dialect) : DialectFoldInterface(dialect) {}

  bool shouldMaterializeInto(Region *region) const override {
    Operation *op = region->getParentOp();
    return isa<tf_executor::IslandOp>(op) || isa<tf_device::TFDeviceDialect>(op->getDialect()) ||
           !TF::getPlacement(op).empty();
  }
};

template <typename... Dialects>
void registerOurs(DialectRegistry &registry) {
  registry.insert<Dialects...>();
  (registry.addExtension(+[](MLIRContext *, Dialects *dialect) {
    dialect->template addInterfaces<VersionedBytecode, Inlining, ConstantsStayInside>();
  }),
   ...);
}

} // namespace

void registerDialects(DialectRegistry &registry) {
  registry.insert<arith::ArithDialect, cf::ControlFlowDialect, func::FuncDialect>();
  func::registerInlinerExtension(registry);
  registerOurs<tf_type::TFTypeDialect, TF::TFDialect, tf_executor::TFExecutorDialect,
               tf_device::TFDeviceDialect, tf_saved_model::TFSavedModelDialect, TFL::TFLDialect>(
      registry);
}

} // namespace mlir::tfx
