// The SavedModel reader, the inference pipeline and the exporter in one process.

#include "Freeze.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "tfx/Dialect/Dialects.h"
#include "tfx/Graph/DetachedWeights.h"
#include "tfx/Passes.h"
#include "tfx/Tools/Files.h"
#include "tfx/Tools/SharedFlags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"

namespace {

namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;
using namespace mlir;
using namespace mlir::tfx;
using llvm::createStringError;

struct Flags {
  cl::OptionCategory category{"Freezing options"};
  cl::opt<std::string> model{cl::Positional, cl::Required, cl::desc("<model>")};
  cl::opt<std::string> output{"o", cl::value_desc("file"),
                              cl::desc("The result: a .pb, .pbtxt, .mlir or .mlirbc file"),
                              cl::cat(category)};
  cl::opt<std::string> signature{
      "signature", cl::value_desc("key"),
      cl::desc("The signature (default: serving_default, or the only one)"), cl::cat(category)};
  cl::list<std::string> tags{"tags", cl::CommaSeparated, cl::value_desc("a,b"),
                             cl::desc("The MetaGraph's tags (default: serve, or the only set)"),
                             cl::cat(category)};
  cl::list<std::string> outputs{"outputs", cl::CommaSeparated, cl::value_desc("node,..."),
                                cl::desc("Nodes, or keys of the signature, to make the outputs"),
                                cl::cat(category)};
  cl::list<std::string> shapes{"input-shape", cl::value_desc("key=1x224x224x3"),
                               cl::desc("Fix an input's shape; repeat it for others"),
                               cl::cat(category)};
  cl::opt<bool> allowMutable{"allow-mutable-tensors",
                             cl::desc("Keep the variables that the model writes"),
                             cl::cat(category)};
  cl::opt<bool> list{"list", cl::desc("Show the tags and signatures, and freeze nothing"),
                     cl::cat(category)};
  cl::opt<bool> check{"check", cl::desc("Compare the result with the model on TensorFlow"),
                      cl::cat(category)};
};

enum class Format : uint8_t { Binary, Text, Mlir, Bytecode };

llvm::Expected<Format> chooseFormat(StringRef path, const ModelFiles &files) {
  if (path.empty())
    return createStringError("name the result with -o, as in `-o frozen.pb`");
  if (fs::equivalent(path, files.graph))
    return createStringError("the result would replace the model itself");
  StringRef suffix = llvm::sys::path::extension(path);
  if (suffix == ".pb" || path == "-" || path.starts_with("/dev/"))
    return Format::Binary;
  if (suffix == ".pbtxt")
    return Format::Text;
  if (suffix == ".mlir" || suffix == ".mlirbc")
    return suffix == ".mlir" ? Format::Mlir : Format::Bytecode;
  return createStringError("the name after -o must end in .pb, .pbtxt, .mlir or .mlirbc");
}

/// From `KEY=SHAPE` to the pass's `KEY:SHAPE`.
llvm::Expected<SmallVector<std::string>> readShapes(const Flags &flags) {
  SmallVector<std::string> shapes;
  for (StringRef text : flags.shapes) {
    if (!text.contains('='))
      return createStringError("--input-shape: '" + text + "' is not like x=1x224x224x3");
    auto [key, shape] = text.rsplit('=');
    shapes.push_back((key + ":" + shape).str());
  }
  return shapes;
}

LogicalResult runPipeline(const Flags &flags, ArrayRef<std::string> shapes, StringRef folder,
                          ModuleOp module) {
  PassManager manager(module.getContext());
  manager.enableVerifier(false);
  if (!shapes.empty())
    manager.addPass(createSetInputShapesPass({.shapes = llvm::to_vector(shapes)}));
  manager.addPass(createFreezeAssetsPass({.savedModelDir = folder.str()}));
  buildInferencePipeline(manager, {.allowMutableTensors = true});
  if (!flags.allowMutable)
    manager.addPass(createFreezeGlobalTensorsPass(
        {.mutableAdvice = "give --allow-mutable-tensors to keep it as a variable"}));
  return success(succeeded(manager.run(module)) && succeeded(verify(module)));
}

/// A GraphDef that is ready to be written.
class ExportedGraph {
public:
  LogicalResult make(ModuleOp module, bool isText, Summary &summary) {
    OwningOpRef<ModuleOp> copy = module.clone();
    if (!isText)
      weights.emplace(*copy);
    ExportedNames names;
    if (failed(exportGraphDef(*copy, graph, {summary.signature}, &names)))
      return failure();
    for (auto [port, tensor] : llvm::zip_equal(summary.inputs, names.inputs))
      port.frozen = tensor;
    for (auto [port, tensor] : llvm::zip_equal(summary.outputs, names.outputs))
      port.frozen = tensor;
    summary.init = names.init;
    return success();
  }

  llvm::Error write(raw_ostream &os, bool binary) const {
    return weights ? weights->write(graph, os) : writeGraphDef(graph, os, binary);
  }

private:
  proto::GraphDef graph;
  std::optional<DetachedWeights> weights;
};

LogicalResult freeze(const Flags &flags, const ModelFiles &files, MLIRContext &context) {
  Format format{};
  SmallVector<std::string> shapes;
  SmallString<256> folder;
  if (failed(report(flags.model, chooseFormat(flags.output, files).moveInto(format))) ||
      failed(report(flags.model, readShapes(flags).moveInto(shapes))) ||
      failed(report(flags.model, llvm::errorCodeToError(fs::real_path(files.folder, folder)))))
    return failure();
  bool isGraph = format == Format::Binary || format == Format::Text;

  SavedModelOptions options;
  options.tags.assign(flags.tags.begin(), flags.tags.end());
  options.outputs.assign(flags.outputs.begin(), flags.outputs.end());
  options.mapsWeights = isGraph;
  if (!flags.signature.empty())
    options.signatures = {flags.signature};
  options.mustFitGraphDef = isGraph;
  ImportedModel model = importSavedModel(files, UnknownLoc::get(&context), options);
  if (!model.module)
    return failure();
  ModuleOp module = *model.module;

  Summary summary(module);
  for (std::string &asset : summary.assets)
    asset = (folder + "/" + asset).str();
  if (failed(runPipeline(flags, shapes, folder, module)))
    return failure();
  summary.update(module);
  if (!summary.kept.empty() && !flags.allowMutable)
    return report(flags.model, createStringError("these variables cannot be frozen: " +
                                                 llvm::join(summary.kept, ", ") +
                                                 "; --allow-mutable-tensors keeps them"));

  ExportedGraph graph;
  Summary graphSummary = summary;
  auto writeGraph = [&](raw_ostream &os, bool binary) {
    return report(flags.model, graph.write(os, binary));
  };
  if ((isGraph || flags.check) && failed(graph.make(module, format == Format::Text, graphSummary)))
    return failure();
  if (flags.check &&
      failed(checkOnTensorFlow(files, model.tags, graphSummary,
                               [&](raw_ostream &os) { return writeGraph(os, /*binary=*/true); })))
    return failure();
  if (failed(writeFile(flags.output, [&](raw_ostream &os) {
        return isGraph ? writeGraph(os, format == Format::Binary)
                       : writeMlir(module, os, format == Format::Bytecode);
      })))
    return failure();
  (isGraph ? graphSummary : summary).print(llvm::errs());
  return success();
}

} // namespace

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  Flags flags;
  SharedFlags sharedFlags;
  cl::HideUnrelatedOptions(flags.category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Freezes a SavedModel, or a .meta graph with its checkpoint\n");
  ModelFiles files;
  if (failed(sharedFlags.apply()) ||
      failed(report(flags.model, findModelFiles(flags.model).moveInto(files))))
    return EXIT_FAILURE;
  if (flags.list)
    return failed(report(flags.model, listSavedModel(files, llvm::outs())));

  DialectRegistry registry;
  registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  printDiagnosticsAtNodes(context, flags.model);
  return failed(freeze(flags, files, context));
}
