#include "ModelTool.h"

#include "tfx/Dialect/Dialects.h"
#include "tfx/Tools/Files.h"
#include "tfx/Tools/SharedFlags.h"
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
  bool isIr = takesIr && isIrFile(flags.model);
  ModelFiles files{flags.model, "", llvm::sys::path::parent_path(flags.model).str(),
                   ModelFiles::Kind::GraphDef};
  if (failed(sharedFlags.apply()) ||
      (!isIr && failed(report(flags.model,
                              findModelFiles(flags.model, flags.checkpoint).moveInto(files)))) ||
      failed(flags.patterns.load(sharedFlags.printExtraOps())))
    return EXIT_FAILURE;
  if (flags.list && !isIr)
    return failed(report(flags.model, listSavedModel(files, llvm::outs())));

  DialectRegistry registry;
  registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  printDiagnosticsAtNodes(context, flags.model);
  return failed(run(files, context));
}

void printSource(const ModelFiles &files, raw_ostream &os) {
  if (!files.version.empty())
    os << "version " << files.version << '\n';
  if (!files.checkpoint.empty() && (!files.hasOwnCheckpoint() || !files.version.empty()))
    os << "weights checkpoint " << files.checkpoint << '\n';
  if (!files.laterCheckpoint.empty())
    os << "        not the latest; `--checkpoint " << files.laterCheckpoint << "` takes that\n";
}

void printFixedInputs(const ImportedModel &model, raw_ostream &os) {
  for (const auto &[key, input] : model.fixedInputs)
    os << "fixed   " << key << ": " << input.value
       << (input.isDefault && !input.value.empty() ? ", " : "")
       << (input.isDefault ? "its default" : "") << '\n';
}

} // namespace mlir::tfx
