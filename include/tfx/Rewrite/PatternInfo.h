// What a pattern's `.td` file says about it. tools/tfx_patterns/compile.py writes that down.

#ifndef TFX_REWRITE_PATTERNINFO_H
#define TFX_REWRITE_PATTERNINFO_H

#include "mlir/IR/PatternMatch.h"

namespace mlir::tfx {

struct PatternInfo {
  /// Of a pattern that is written in C++, only the name is known.
  static PatternInfo of(const RewritePattern &pattern);

  Location getLoc(MLIRContext *context) const;

  StringRef name;
  StringRef family = {};
  StringRef file = {};
  unsigned line = 0;
  /// The name of the back end that it lowers to. A pattern without one serves them all.
  StringRef backEnd = {};
  /// Unlike a `Decompose`, a plain `Pat` does not say that every op of its kind should go.
  bool isPlain = false;
  bool isBuiltIn = false;
  bool isOptIn = false;
  bool appliesEvenIfAllowed = false;
  /// The ops that it matches below the one that it replaces.
  std::initializer_list<StringRef> innerOps = {};
  std::initializer_list<StringRef> overridden = {};
};

/// The second base of each pattern that comes from a `.td` file.
struct HasPatternInfo {
  const PatternInfo *info;
};

/// `info` must outlive the pattern.
template <typename Generated>
void addPattern(RewritePatternSet &patterns, const PatternInfo &info) {
  struct WithInfo final : Generated, HasPatternInfo {
    WithInfo(MLIRContext *context, const PatternInfo &known)
        : Generated(context), HasPatternInfo{&known} {
      this->setDebugName(known.name);
    }
  };
  patterns.add(std::unique_ptr<RewritePattern>(new WithInfo(patterns.getContext(), info)));
}

} // namespace mlir::tfx

#endif // TFX_REWRITE_PATTERNINFO_H
