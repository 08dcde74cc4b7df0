#ifndef TFX_TEST_FUZZ_FUZZING_H
#define TFX_TEST_FUZZ_FUZZING_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "tfx/Dialect/Dialects.h"
#include "tfx/Graph/GraphDef.h"

namespace mlir::tfx {

/// A quiet context. It is replaced now and then, because it keeps every attribute that it has seen.
inline MLIRContext &fuzzingContext() {
  constexpr unsigned kRunsPerContext = 500;
  static std::unique_ptr<MLIRContext> context;
  static unsigned runs = 0;
  if (runs++ % kRunsPerContext == 0) {
    DialectRegistry registry;
    registerDialects(registry);
    context = std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
    context->getDiagEngine().registerHandler([](Diagnostic &) {});
  }
  return *context;
}

/// What was accepted must print as text that parses again, and must not crash the exporter.
inline void exercise(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream os(text);
  module.print(os);
  if (!parseSourceString<ModuleOp>(text, module.getContext()))
    llvm::report_fatal_error("the printed module does not parse:\n" + Twine(text));
  proto::GraphDef graph;
  (void)exportGraphDef(module, graph);
}

} // namespace mlir::tfx

#endif // TFX_TEST_FUZZ_FUZZING_H
