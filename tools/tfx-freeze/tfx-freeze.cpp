// The SavedModel reader, the inference pipeline and the exporter in one process.

#include "CheckFrozen.h"
#include "Output.h"
#include "load-model/ModelTool.h"
#include "load-model/NodeNames.h"
#include "tfx/Conversion/Lowering.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"
#include "tfx/Tools/Files.h"
#include "tfx/Transforms/Decompose.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace {

using namespace mlir;
using namespace mlir::tfx;
using Format = FrozenModel::Format;
using llvm::createStringError;

struct Flags : ModelFlags {
  cl::OptionCategory forResult{"Options for the result"};
  cl::opt<std::string> output{
      "o", cl::value_desc("path"),
      cl::desc("A .pb, .pbtxt, .mlir or .mlirbc file, or FOLDER/ for a SavedModel"),
      cl::cat(forResult)};
  cl::opt<std::string> target{"for", cl::value_desc("opencv|onnx|lite"),
                              cl::desc("Rewrite for this consumer, and name what it will refuse"),
                              cl::cat(forResult)};
  cl::opt<bool> allowMutable{"allow-mutable-tensors",
                             cl::desc("Keep the variables that the model writes"),
                             cl::cat(forResult)};
  cl::opt<bool> stateAsIo{"state-as-io", cl::desc("Make each of those an input and an output"),
                          cl::cat(forResult)};
  cl::opt<std::string> initialState{"initial-state", cl::value_desc("file.npz"),
                                    cl::desc("Write the first values of those inputs"),
                                    cl::cat(forResult)};
  cl::opt<bool> json{"json", cl::desc("Print the summary as JSON, to stdout"), cl::cat(forResult)};
  cl::opt<bool> check{"check",
                      cl::desc("Compare with the model, on TensorFlow and in the consumer"),
                      cl::cat(forResult)};
  cl::opt<std::string> sample{"sample", cl::value_desc("file.npz"),
                              cl::desc("Check with these inputs, by key"), cl::cat(forResult)};
};

llvm::Error checkFlags(const Flags &flags, const Output &output, const ModelFiles &files) {
  if (output.isGraphDef() && !llvm::all_equal(flags.signatures))
    return createStringError("a GraphDef holds one signature, but --signature names several; `-o "
                             "FOLDER/` writes a SavedModel with all of them");
  if (flags.initialState.empty())
    return llvm::Error::success();
  if (!flags.stateAsIo || !StringRef(flags.initialState).ends_with_insensitive(".npz"))
    return createStringError("--initial-state goes with --state-as-io, and names an .npz file");
  return files.checkIsOutside(flags.initialState);
}

LogicalResult refuseVariables(const Flags &flags, ModuleOp module) {
  constexpr const char *kAdvice = "give --state-as-io to make it an input and an output, or "
                                  "--allow-mutable-tensors to keep it as a variable";
  std::vector<std::string> kept = findKeptVariables(module);
  // The pass shows where each is written.
  if (kept.empty() ||
      failed(runPass(module, createFreezeGlobalTensorsPass({.mutableAdvice = kAdvice}))))
    return success(kept.empty());
  return report(flags.model,
                createStringError("these variables cannot be frozen: " + llvm::join(kept, ", ") +
                                  "; --allow-mutable-tensors keeps them"));
}

LogicalResult refuseAssets(const Flags &flags, ModuleOp module) {
  for (auto asset : module.getOps<tf_saved_model::AssetOp>())
    return report(flags.model,
                  createStringError("a GraphDef cannot hold the asset " + asset.getFilename() +
                                    ", since the model needs its path and not just its content; "
                                    "`-o FOLDER/` writes a SavedModel with it"));
  return success();
}

LogicalResult writeModel(const Output &output, Summary &summary,
                         function_ref<LogicalResult(const std::string &)> addToFolder = nullptr) {
  ModuleOp module = *summary.model.module;
  if (!output.format) {
    makeSharedNamesUnique(module);
    summary.signatures = getModelSignatures(module);
    if (!tf_saved_model::getInitializers(module, SymbolTable(module)).empty())
      summary.init = "the session initializers";
    return writeFile(output.path,
                     [&](raw_ostream &os) { return writeMlir(module, os, output.isBytecode); });
  }
  FrozenModel frozen;
  if (failed(frozen.make(module, *output.format, summary.model)))
    return failure();
  summary.signatures = frozen.signatures;
  summary.init = frozen.init;
  return writeFrozenModel(frozen, *output.format, summary.files, output.path, addToFolder);
}

/// Neither the model nor its initial state is replaced unless both can be written.
LogicalResult writeResult(const Output &output, Summary &summary, StringRef statePath) {
  if (statePath.empty())
    return writeModel(output, summary);
  auto writeState = [&](raw_ostream &os) {
    return report(statePath, writeInitialState(summary.state, os));
  };
  if (output.stateInFolder.empty())
    return writeFile(statePath, [&](raw_ostream &os) {
      return success(succeeded(writeState(os)) && succeeded(writeModel(output, summary)));
    });
  return writeModel(output, summary, [&](const std::string &folder) {
    std::string file = folder + "/" + output.stateInFolder;
    std::ignore =
        llvm::sys::fs::create_directories(llvm::sys::path::parent_path(file),
                                          /*IgnoreExisting=*/true, llvm::sys::fs::all_all);
    return writeFile(file, writeState);
  });
}

LogicalResult freeze(const Flags &flags, const ModelFiles &files, MLIRContext &context) {
  auto simplify = [&](OpPassManager &manager) {
    buildInferencePipeline(manager,
                           {.allowMutableTensors = true,
                            .target = flags.target,
                            .keepsUnreadVariables = flags.allowMutable || flags.stateAsIo});
  };
  LoadedModel model;
  SavedModelOptions options;
  if (flags.listNodes) {
    options.mapsWeights = true;
    return success(succeeded(loadModel(flags, files, options, simplify, context, model)) &&
                   succeeded(listNodes(*model.module, llvm::outs())));
  }

  Output output;
  if (failed(report(flags.model,
                    Output::choose(flags.output, flags.initialState, files).moveInto(output))) ||
      failed(report(flags.model, checkFlags(flags, output, files))))
    return failure();
  options.mapsWeights = output.format.has_value();
  // An inner cut may leave few of the weights.
  options.mustFitGraphDef = output.format && flags.inputs.empty() && flags.outputs.empty();
  options.allowsSeveralSignatures = output.format == Format::SavedModel;
  std::vector<StateVariable> state;
  if (failed(loadModel(flags, files, options, simplify, context, model)) ||
      (flags.stateAsIo && failed(turnStateIntoPorts(*model.module, simplify, state))) ||
      (!flags.allowMutable && failed(refuseVariables(flags, *model.module))) ||
      (output.isGraphDef() && failed(refuseAssets(flags, *model.module))))
    return failure();

  // With its state as ports, a classifier is no longer what TensorFlow Serving takes for one.
  for (const StateVariable &variable : state)
    model.signatures[variable.signature].method.clear();
  LegalizePassOptions legalize;
  legalize.target = flags.target;
  if (!flags.target.empty() && failed(runPass(*model.module, createLegalizePass(legalize))))
    return failure();

  Summary summary{files, model, state};
  summary.isSavedModel = output.format == Format::SavedModel;
  summary.stateFile = flags.initialState;
  summary.warnings = warnOfOwnData(*model.module);
  if ((flags.check || !flags.sample.empty()) &&
      failed(checkFrozen(summary, output.isGraphDef() ? Format::Binary : Format::SavedModel,
                         flags.target, flags.sample)))
    return failure();
  if (failed(writeResult(output, summary, flags.initialState)))
    return failure();
  if (flags.json)
    summary.printJson(output.path);
  else
    summary.print(llvm::errs());
  return success();
}

} // namespace

int main(int argc, char **argv) {
  Flags flags;
  return runModelTool(argc, argv, "Freezes and cuts a SavedModel, a checkpoint or a GraphDef\n",
                      flags, flags.forResult, [&](const ModelFiles &files, MLIRContext &context) {
                        if (const Target *target = findTarget(flags.target);
                            target && target->dropsAsserts)
                          flags.dropAsserts = true;
                        return freeze(flags, files, context);
                      });
}
