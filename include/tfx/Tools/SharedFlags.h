#ifndef TFX_TOOLS_SHAREDFLAGS_H
#define TFX_TOOLS_SHAREDFLAGS_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/CommandLine.h"

namespace mlir::tfx {

/// `--extra-ops` and `--version`. Make one before the command line is parsed.
class SharedFlags {
public:
  explicit SharedFlags(llvm::cl::OptionCategory &category = llvm::cl::getGeneralCategory());

  /// Call this after parsing. It prints its errors.
  LogicalResult apply();

  /// What `apply` has read for `--extra-ops`, as the text of an OpList.
  std::string printExtraOps() const;

private:
  llvm::cl::list<std::string> extraOps;
};

/// Without the empty entries.
std::vector<std::string> getNames(const llvm::cl::list<std::string> &list);

} // namespace mlir::tfx

#endif // TFX_TOOLS_SHAREDFLAGS_H
