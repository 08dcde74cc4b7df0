// The SavedModel reader, the pure pipeline and the lowering in one process.

#include "Summary.h"
#include "Text.h"
#include "load-model/LoadModel.h"
#include "load-model/ModelTool.h"
#include "load-model/NodeNames.h"
#include "mlir/IR/Verifier.h"
#include "tfx/Passes.h"
#include "tfx/Tools/Files.h"

namespace {

using namespace mlir;
using namespace mlir::tfx;

struct Flags : ModelFlags {
  cl::OptionCategory forResult{"Options for the result"};
  cl::opt<std::string> output{"o", cl::value_desc("file.mlir"),
                              cl::desc("The result, as text; - is stdout"), cl::cat(forResult)};
  cl::list<std::string> keepVariables{
      "keep-variables", cl::CommaSeparated, cl::value_desc("name,..."),
      cl::desc("Make these variables arguments even if nothing writes them"), cl::cat(forResult)};
  cl::opt<bool> assumeUniqueIndices{"assume-unique-indices",
                                    cl::desc("Take the indices of sparse optimizers as distinct"),
                                    cl::cat(forResult)};
};

llvm::Error checkOutput(StringRef path, const ModelFiles &files) {
  if (path.empty())
    return llvm::createStringError("name the result with -o, as in `-o model.mlir`");
  if (path.ends_with(".mlirbc"))
    return llvm::createStringError(
        "the result is text, since compilers read no other MLIR's bytecode; name a .mlir file");
  return files.checkIsOutside(path);
}

LogicalResult lower(const Flags &flags, const ModelFiles &files, MLIRContext &context) {
  auto simplify = [&](OpPassManager &manager) {
    KeepVariablesPassOptions kept;
    kept.names.assign(flags.keepVariables.begin(), flags.keepVariables.end());
    manager.addPass(createKeepVariablesPass(kept));
    buildInferencePipeline(manager, {.allowMutableTensors = true, .keepsAllWrites = true});
  };
  LoadedModel model;
  SavedModelOptions options;
  options.mapsWeights = true;
  if ((!flags.listNodes && failed(report(flags.model, checkOutput(flags.output, files)))) ||
      failed(loadModel(flags, files, options, simplify, context, model)))
    return failure();
  ModuleOp module = *model.module;
  if (flags.listNodes)
    return listNodes(module, llvm::outs());

  if (failed(runPasses(module, [&](OpPassManager &manager) {
        DecomposeResourceOpsPassOptions decomposition;
        decomposition.assumeUniqueIndices = flags.assumeUniqueIndices;
        buildPureFunctionPipeline(manager, decomposition, files.folder);
      })))
    return failure();
  // The lowered types no longer tell which integers are unsigned.
  std::string summary = describeFunctions(module);
  if (failed(runPasses(module, buildToLinalgPipeline)) || failed(verify(module)) ||
      failed(writeFile(flags.output, [&](raw_ostream &os) {
        printWithWeights(module, os);
        return success();
      })))
    return failure();
  printSource(files, llvm::errs());
  llvm::errs() << summary;
  printFixedInputs(model, llvm::errs());
  return success();
}

} // namespace

int main(int argc, char **argv) {
  Flags flags;
  return runModelTool(argc, argv, "Lowers a SavedModel, a checkpoint or a GraphDef to stock MLIR\n",
                      flags, flags.forResult, [&](const ModelFiles &files, MLIRContext &context) {
                        return lower(flags, files, context);
                      });
}
