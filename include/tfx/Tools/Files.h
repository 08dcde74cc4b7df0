// How the tools read and write files.

#ifndef TFX_TOOLS_FILES_H
#define TFX_TOOLS_FILES_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace google::protobuf {
class Message;
} // namespace google::protobuf

namespace mlir::tfx {

/// No real model nests brackets a tenth as deep. MLIR's parser and printer recurse.
inline constexpr unsigned kMaxNesting = 1000;

/// These three read a file, or standard input for `-`. They refuse the wrong kind of file with the
/// next step to take.
llvm::Error readProtoFile(StringRef path, google::protobuf::Message &message);
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readProtoBytes(StringRef path);
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readMlirFile(StringRef path);

/// Refuses MLIR text that nests deeper than kMaxNesting, or whose aliases blow up when printed.
llvm::Error checkNesting(StringRef text);

/// Replaces the file only if `write` succeeds, and keeps its mode. Errors other than those of
/// `write` are printed.
LogicalResult writeFile(StringRef path, function_ref<LogicalResult(raw_ostream &)> write);

/// Has `fill` write a new folder, and only if that succeeds puts its content in the place of the
/// old one's, which the caller must have found fit to delete.
LogicalResult writeFolder(StringRef path, function_ref<LogicalResult(const std::string &)> fill);

/// Calls `use` with a new folder that only this user can read, and then deletes that.
LogicalResult withTemporaryFolder(function_ref<LogicalResult(const std::string &)> use);

/// Writes a verified module. The text has its locations, which hold the names of the nodes.
LogicalResult writeMlir(Operation *module, raw_ostream &os, bool bytecode);

/// From now on, prints diagnostics about a graph like `path: error: node 'a': message`.
void printDiagnosticsAtNodes(MLIRContext &context, StringRef path);

/// Prints `error`, if it is one, as `path: error: message`.
LogicalResult report(StringRef path, llvm::Error error);

/// A handler that does not quote source lines that are too long to read, such as weights.
std::function<LogicalResult(Diagnostic &)> makeShortDiagnosticsHandler(StringRef path,
                                                                       StringRef text);

} // namespace mlir::tfx

#endif // TFX_TOOLS_FILES_H
