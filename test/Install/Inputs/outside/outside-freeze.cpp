// outside-freeze MODEL RESULT STATE.npz: freezes from the node `magnitude` on, with state as ports.

#include "tfx/Dialect/Dialects.h"
#include "tfx/Driver/Freeze.h"
#include "tfx/Tools/Files.h"

using namespace mlir::tfx;

int main(int argc, char **argv) {
  if (argc != 4)
    return EXIT_FAILURE;
  mlir::DialectRegistry registry;
  registerDialects(registry);
  mlir::MLIRContext context(registry);
  printDiagnosticsAtNodes(context, argv[1]);

  llvm::ExitOnError orExit;
  ModelFiles files = orExit(findModelFiles(argv[1]));
  Destination destination = orExit(Destination::choose(files, argv[2], argv[3]));
  FreezeModelOptions options{
      .model = {.inputs = {"magnitude"}, .inputShapes = {{"magnitude", {2}}}}, .stateAsIo = true};
  std::optional<FrozenModule> model = freezeModel(files, options, destination, context);
  return model && succeeded(writeModel(*model)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
