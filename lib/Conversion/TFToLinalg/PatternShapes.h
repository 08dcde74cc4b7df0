#ifndef TFX_LIB_CONVERSION_TFTOLINALG_PATTERNSHAPES_H
#define TFX_LIB_CONVERSION_TFTOLINALG_PATTERNSHAPES_H

#include "mlir/IR/BuiltinOps.h"
#include "tfx/Rewrite/Driver.h"

namespace mlir::tfx::lowering {

/// Whether the op is a plain one of `tf`, whose results have no shape that a rule could prove.
bool lacksShapeRule(Operation *op);

/// Infers shapes, where those of such an op follow from trying its patterns. Returns the ops for
/// which that failed, whose types are only what the file states. One whose operands' shapes are
/// open counts as having no pattern.
FailureOr<SmallVector<DecompositionReport::LeftOp>> inferShapesByPatterns(ModuleOp module);

} // namespace mlir::tfx::lowering

#endif // TFX_LIB_CONVERSION_TFTOLINALG_PATTERNSHAPES_H
