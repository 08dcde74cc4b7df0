// The SavedModel reader, the pure pipeline and the lowering in one process.

#include "Iree.h"
#include "ReadIr.h"
#include "Text.h"
#include "load-model/ModelTool.h"
#include "load-model/NodeNames.h"
#include "mlir/IR/Verifier.h"
#include "tfx/Passes.h"
#include "tfx/Tools/Files.h"
#include "tfx/Transforms/Interface.h"

namespace {

using namespace mlir;
using namespace mlir::tfx;

struct Flags : ModelFlags {
  cl::OptionCategory forResult{"Options for the result"};
  cl::opt<std::string> output{"o", cl::value_desc("path"),
                              cl::desc("A .vmfb file for IREE, or a .mlir file; - is stdout"),
                              cl::cat(forResult)};
  cl::list<std::string> keepVariables{
      "keep-variables", cl::CommaSeparated, cl::value_desc("name,..."),
      cl::desc("Make these variables arguments even if nothing writes them"), cl::cat(forResult)};
  cl::opt<bool> assumeUniqueIndices{"assume-unique-indices",
                                    cl::desc("Take the indices of sparse optimizers as distinct"),
                                    cl::cat(forResult)};
  cl::opt<bool> json{"json", cl::desc("Print the summary as JSON, to stdout"), cl::cat(forResult)};
  cl::opt<bool> check{"check", cl::desc("Compare the result in IREE with the model on TensorFlow"),
                      cl::cat(forResult)};
  cl::opt<std::string> sample{"sample", cl::value_desc("file.npz"),
                              cl::desc("Check with these inputs, by key"), cl::cat(forResult)};

  bool checks() const { return check || !sample.empty(); }
  bool writesCompiled() const { return output.ends_with(".vmfb"); }
};

llvm::Error checkFlags(const Flags &flags, const ModelFiles &files) {
  StringRef path = flags.output;
  if (path.empty())
    return llvm::createStringError(
        "name the result with -o, as in `-o model.vmfb` or `-o model.mlir`");
  if (path.ends_with(".mlirbc"))
    return llvm::createStringError(
        "the result is text, since compilers read no other MLIR's bytecode; name a .mlir file");
  if (!flags.writesCompiled() && !path.ends_with(".mlir") && path != "-" &&
      !path.starts_with("/dev/"))
    return llvm::createStringError(
        "-o names a .vmfb file, which IREE runs, or a .mlir file, and '" + path + "' is neither");
  if (flags.checks() && isIrFile(flags.model))
    return llvm::createStringError("--check needs the model's own files, and this is IR");
  if (flags.checks() || flags.writesCompiled())
    if (llvm::Error missing = findIreeCompile().takeError())
      return missing;
  return files.checkIsOutside(path);
}

LogicalResult lowerModule(const Flags &flags, ModuleOp module, LoweringSummary &summary) {
  DecomposeResourceOpsPassOptions decomposition;
  decomposition.assumeUniqueIndices = flags.assumeUniqueIndices;
  if (failed(runPasses(module, [&](OpPassManager &manager) {
        buildPureFunctionPipeline(manager, decomposition, summary.files.folder);
      })))
    return failure();
  module.walk([&](Operation *op) { summary.droppedPrints += isPrint(op) ? 1 : 0; });
  if (failed(runPass(module, createCompleteInterfacePass())))
    return failure();
  summary.signatures = readSignatures(module);
  if (failed(runPasses(module, [&](OpPassManager &manager) {
        buildToLinalgPipeline(manager, flags.dropAsserts);
      })))
    return failure();
  updateShapes(module, summary.signatures);
  return verify(module);
}

/// The old file stays unless the check passes.
LogicalResult writeResult(const Flags &flags, const LoadedModel &model, LoweringSummary &summary) {
  auto useCompiled = [&](const std::string &compiled) {
    if (flags.checks() && failed(checkInIree(compiled, model, flags.sample, summary)))
      return failure();
    return !flags.writesCompiled() ? success() : writeFile(flags.output, [&](raw_ostream &os) {
      auto bytes = llvm::MemoryBuffer::getFile(compiled);
      if (bytes)
        os << (*bytes)->getBuffer();
      return report(compiled, llvm::errorCodeToError(bytes.getError()));
    });
  };
  if ((flags.checks() || flags.writesCompiled()) &&
      failed(withCompiled(*model.module, useCompiled)))
    return failure();
  if (flags.writesCompiled())
    return success();
  if (StringRef stem = flags.output; stem.consume_back(".mlir"))
    summary.compile = makeCompileCommand(flags.output, stem.str() + ".vmfb");
  return writeFile(flags.output, [&](raw_ostream &os) {
    printWithWeights(*model.module, os);
    return success();
  });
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
  options.assertGuards = AssertGuards::Entered;
  if ((!flags.listNodes && failed(report(flags.model, checkFlags(flags, files)))) ||
      failed(isIrFile(flags.model) ? loadIr(flags, simplify, context, model)
                                   : loadModel(flags, files, options, simplify, context, model)))
    return failure();
  if (flags.listNodes)
    return listNodes(*model.module, llvm::outs());

  LoweringSummary summary{files, model};
  if (failed(lowerModule(flags, *model.module, summary)) ||
      failed(writeResult(flags, model, summary)))
    return failure();
  if (flags.json)
    summary.printJson(flags.output);
  else
    summary.print(llvm::errs());
  return success();
}

} // namespace

int main(int argc, char **argv) {
  Flags flags;
  return runModelTool(
      argc, argv, "Lowers a SavedModel, a checkpoint, a GraphDef or IR for IREE\n", flags,
      flags.forResult,
      [&](const ModelFiles &files, MLIRContext &context) { return lower(flags, files, context); },
      /*takesIr=*/true);
}
