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

  /// The loaded files, as the passes' option `only` takes them; but not those with a target, whose
  /// patterns are for `-tfx-legalize`.
  const SmallVector<std::string> &getRewriteFiles() const { return rewriteFiles; }

private:
  llvm::cl::list<std::string> paths;
  SmallVector<std::string> rewriteFiles;
};

} // namespace mlir::tfx

#endif // TFX_TOOLS_PATTERNFILES_H
