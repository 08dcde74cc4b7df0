#include "ModelTool.h"

#include "tfx/Dialect/Dialects.h"
#include "tfx/Tools/Files.h"
#include "tfx/Tools/Heap.h"
#include "tfx/Tools/SharedFlags.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"

namespace mlir::tfx {

int runModelTool(int argc, char **argv, StringRef overview, ModelFlags &flags,
                 cl::OptionCategory &ownFlags,
                 function_ref<LogicalResult(const ModelFiles &, MLIRContext &)> run, bool takesIr) {
  llvm::InitLLVM init(argc, argv);
  SharedFlags sharedFlags(flags.category);
  cl::HideUnrelatedOptions({&flags.category, &ownFlags});
  cl::ParseCommandLineOptions(argc, argv, overview);
  auto find = takesIr ? findModelOrIr : findModelFiles;
  ModelFiles files;
  if (failed(sharedFlags.apply()) ||
      failed(report(flags.model, find(flags.model, flags.checkpoint).moveInto(files))) ||
      failed(flags.patterns.load(sharedFlags.printExtraOps())))
    return EXIT_FAILURE;
  if (flags.list && !(takesIr && isIrFile(flags.model)))
    return failed(report(flags.model, listSavedModel(files, llvm::outs())));

  avoidPageFaults();
  DialectRegistry registry;
  registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  printDiagnosticsAtNodes(context, flags.model);
  return failed(run(files, context));
}

CheckOptions getCheckOptions(StringRef sample) {
  std::string self =
      llvm::sys::fs::getMainExecutable("", reinterpret_cast<void *>(&getCheckOptions));
  return {(llvm::sys::path::parent_path(self) + "/tfx-compare").str(), sample.str()};
}

} // namespace mlir::tfx
