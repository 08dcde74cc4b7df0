// How our dialects are stored. docs/files-and-limits.md lists the versions.

#ifndef TFX_LIB_DIALECT_BYTECODE_BYTECODE_H
#define TFX_LIB_DIALECT_BYTECODE_BYTECODE_H

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::tfx {

/// The bytecode interface of all our dialects.
struct VersionedBytecode : BytecodeDialectInterface {
  explicit VersionedBytecode(Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const override;
  std::unique_ptr<DialectVersion> readVersion(DialectBytecodeReader &reader) const override;
  LogicalResult upgradeFromVersion(Operation *root, const DialectVersion &) const override;

  /// The ops that the writer of the file had declared. `registerBytecodeMigration` sets it.
  std::optional<llvm::StringSet<>> declaredByWriter;
};

/// Stores an op's properties as one dictionary, which is how MLIR stores those of an unregistered
/// op. So a file does not depend on which ops or attributes a build declares.
struct PropertiesByName : BytecodeOpInterface::FallbackModel<PropertiesByName> {
  static LogicalResult readProperties(DialectBytecodeReader &reader, OperationState &state);
  void writeProperties(Operation *op, DialectBytecodeWriter &writer) const;
};

/// Reads the properties of an op from a file of version 1.
LogicalResult readVersion1(DialectBytecodeReader &reader, OperationName name,
                           DictionaryAttr &properties);

} // namespace mlir::tfx

#endif // TFX_LIB_DIALECT_BYTECODE_BYTECODE_H
