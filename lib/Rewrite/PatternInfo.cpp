#include "tfx/Rewrite/PatternInfo.h"

namespace mlir::tfx {

PatternInfo PatternInfo::of(const RewritePattern &pattern) {
  if (const auto *declared = dynamic_cast<const HasPatternInfo *>(&pattern))
    return *declared->info;
  StringRef type = pattern.getDebugName();
  StringRef unqualified = type.rsplit("::").second;
  return {unqualified.empty() ? type : unqualified};
}

Location PatternInfo::getLoc(MLIRContext *context) const {
  if (file.empty())
    return UnknownLoc::get(context);
  return FileLineColLoc::get(context, file, line, 1);
}

} // namespace mlir::tfx
