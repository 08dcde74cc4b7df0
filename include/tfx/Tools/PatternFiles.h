#ifndef TFX_TOOLS_PATTERNFILES_H
#define TFX_TOOLS_PATTERNFILES_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/CommandLine.h"

namespace mlir::tfx {

/// `--patterns`. Make one before the command line is parsed. The tool must export its symbols, as
/// for any plugin, and have `tfx-compile-patterns` beside it.
class PatternFiles {
public:
  explicit PatternFiles(llvm::cl::OptionCategory &category = llvm::cl::getGeneralCategory());

  /// Compiles each file unless the user's cache has it, and registers its patterns and targets.
  /// `extraOps` is an OpList as text. It prints its errors.
  LogicalResult load(StringRef extraOps);

  /// The passes' option `only` takes these, for the patterns of the files.
  SmallVector<std::string> getPaths() const { return {paths.begin(), paths.end()}; }

private:
  llvm::cl::list<std::string> paths;
};

} // namespace mlir::tfx

#endif // TFX_TOOLS_PATTERNFILES_H
