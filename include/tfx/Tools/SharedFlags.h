#ifndef TFX_TOOLS_SHAREDFLAGS_H
#define TFX_TOOLS_SHAREDFLAGS_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/CommandLine.h"

namespace mlir::tfx {

/// `--extra-ops` and `--version`. Make one before the command line is parsed.
class SharedFlags {
public:
  SharedFlags();

  /// Call this after parsing. It prints its errors.
  LogicalResult apply();

  /// What `apply` has read for `--extra-ops`, as the text of an OpList.
  std::string printExtraOps() const;

private:
  llvm::cl::list<std::string> extraOps;
};

} // namespace mlir::tfx

#endif // TFX_TOOLS_SHAREDFLAGS_H
