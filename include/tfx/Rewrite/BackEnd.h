// The dialects that programs are lowered to, and the patterns that lead there.

#ifndef TFX_REWRITE_BACKEND_H
#define TFX_REWRITE_BACKEND_H

#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::tfx {

/// A `BackEnd` record of a `.td` file, and what is registered under its name. All its texts must
/// outlive the passes.
struct BackEnd {
  /// Whether the op is of its dialects, or of `builtin` or `func`.
  bool owns(OperationName op) const;
  /// Whether its patterns may leave the op. Constants are for the pass that follows them.
  bool allows(OperationName op) const;

  StringRef name;
  SmallVector<StringRef> dialects;
  void (*insertDialects)(DialectRegistry &) = nullptr;
  /// The flag of its own pass, if `-tfx-lower-to-back-end` is not enough.
  StringRef pass;
  /// Those of `registerLowerings`.
  SetVector<void (*)(RewritePatternSet &)> patternSources;
  /// The ops that have a pattern for it, as in `tf.Mul`.
  SetVector<StringRef> loweredOps;
};

/// Adds patterns that only the back end of this name needs, so that no other pass pays for them.
/// Call it before any pass runs.
void registerLowerings(StringRef backEnd, void (*populate)(RewritePatternSet &));

/// The code of a `.td` file calls these as it is loaded, in any order.
void registerBackEnd(StringRef name, ArrayRef<StringRef> dialects,
                     void (*insertDialects)(DialectRegistry &), StringRef pass);
void registerLoweredOps(StringRef backEnd, ArrayRef<StringRef> ops);

/// In the order of their names.
SmallVector<const BackEnd *> getBackEnds();
/// Null if there is none.
const BackEnd *findBackEnd(StringRef name);

} // namespace mlir::tfx

#endif // TFX_REWRITE_BACKEND_H
