// A program that takes nothing from the library but its dialects, and runs CSE on standard input.

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "tfx/Dialect/Dialects.h"

int main() {
  mlir::DialectRegistry registry;
  mlir::tfx::registerDialects(registry);
  mlir::MLIRContext context(registry);
  auto module = mlir::parseSourceFile<mlir::ModuleOp>("-", &context);
  mlir::PassManager manager(&context);
  manager.addPass(mlir::createCSEPass());
  if (!module || mlir::failed(manager.run(*module)))
    return EXIT_FAILURE;
  module->print(llvm::outs());
  return EXIT_SUCCESS;
}
