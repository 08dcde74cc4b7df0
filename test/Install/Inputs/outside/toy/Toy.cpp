#include "Toy.h"

#include "mlir/Tools/Plugins/PassPlugin.h"
#include "tfx/Transforms/Decompose.h"

#include "ToyDialect.cpp.inc"
#define GET_OP_CLASSES
#include "ToyOps.cpp.inc"

void toy::ToyDialect::initialize() { addOperations<AddOp, NegateOp>(); }

/// Generated from the .td files.
void populateToyLowerings(mlir::RewritePatternSet &patterns);
void populateToyMeanings(mlir::RewritePatternSet &patterns);

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Toy", "1", [] {
            mlir::tfx::registerLowerings("toy", populateToyLowerings);
            mlir::tfx::registerDecompositions(populateToyMeanings);
          }};
}
