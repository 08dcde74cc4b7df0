#include "tfx/Dialect/Dialects.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Transforms/InliningUtils.h"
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

/// Lets `-inline` move ops out of a function that `func.call` calls.
struct Inlinable : DialectInlinerInterface {
  explicit Inlinable(Dialect *dialect) : DialectInlinerInterface(dialect) {}

  bool isLegalToInline(Operation *op, Region *, bool, IRMapping &) const override {
    // Each copy of a call_once would run once.
    return !isa<TFL::CallOnceOp>(op);
  }

  bool isLegalToInline(Region *, Region *source, bool, IRMapping &) const override {
    return source->hasOneBlock();
  }
};

template <typename... Dialects>
void registerOurs(DialectRegistry &registry) {
  registry.insert<Dialects...>();
  (registry.addExtension(+[](MLIRContext *, Dialects *dialect) {
    dialect->template addInterfaces<VersionedBytecode, Inlinable>();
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
