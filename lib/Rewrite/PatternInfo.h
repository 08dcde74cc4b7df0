#ifndef TFX_LIB_REWRITE_PATTERNINFO_H
#define TFX_LIB_REWRITE_PATTERNINFO_H

#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

/// What a pattern's `.td` file says about it. tfx_patterns/compile.py writes that as debug labels.
class PatternInfo {
public:
  explicit PatternInfo(const Pattern &pattern) : pattern(&pattern) {}

  StringRef getName() const {
    StringRef name = pattern->getDebugName();
    return name.contains("::") ? name.rsplit("::").second : name;
  }
  StringRef getFamily() const { return getOne("family="); }
  StringRef getFile() const { return getOne("file="); }
  /// The ops that it matches below the one that it replaces.
  SmallVector<StringRef> getInnerOps() const { return getAll("inner="); }
  /// Unlike a `Decompose`, a plain `Pat` does not say that every op of its kind should go.
  bool isPlain() const { return has("plain"); }
  bool lowers() const { return has("lowers"); }
  bool isBuiltIn() const { return has("built-in"); }
  bool isOptIn() const { return has("opt-in"); }
  bool appliesEvenIfAllowed() const { return has("even-if-allowed"); }
  SmallVector<StringRef> getOverridden() const { return getAll("overrides="); }

  Location getLoc(MLIRContext *context) const {
    unsigned line = 0;
    if (!llvm::to_integer(getOne("line="), line))
      return UnknownLoc::get(context);
    return FileLineColLoc::get(context, getFile(), line, 1);
  }

private:
  bool has(StringRef label) const { return llvm::is_contained(pattern->getDebugLabels(), label); }
  SmallVector<StringRef> getAll(StringRef key) const {
    SmallVector<StringRef> values;
    for (StringRef label : pattern->getDebugLabels())
      if (label.consume_front(key))
        values.push_back(label);
    return values;
  }
  StringRef getOne(StringRef key) const {
    SmallVector<StringRef> values = getAll(key);
    return values.empty() ? StringRef() : values.front();
  }

  const Pattern *pattern;
};

/// Adds the built-in decompositions and all that were registered, whether they are on or not.
void populateAllPatterns(RewritePatternSet &patterns);

} // namespace mlir::tfx

#endif // TFX_LIB_REWRITE_PATTERNINFO_H
