#include "mlir/IR/AsmState.h"
#include "mlir/Parser/Parser.h"
#include "tfx/Dialect/Dialects.h"
#include "tfx/Graph/GraphDef.h"
#include "tfx/SavedModel/SavedModel.h"
#include "tfx/Tools/Files.h"
#include "tfx/Tools/SharedFlags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

namespace {

namespace cl = llvm::cl;
using namespace mlir;
using namespace mlir::tfx;
using llvm::createStringError;

enum class Direction : uint8_t { Import, ImportModel, Export };

struct Flags {
  cl::OptionCategory category{"Translation options"};
  cl::opt<std::string> input{cl::Positional, cl::desc("<input file>"), cl::init("-")};
  cl::opt<std::string> output{"o", cl::desc("Output file"), cl::init("-"), cl::cat(category)};
  cl::opt<Direction> direction{
      cl::desc("Direction:"), cl::Required, cl::cat(category),
      cl::values(
          clEnumValN(Direction::Import, "graphdef-to-mlir", "Read a binary or text GraphDef"),
          clEnumValN(Direction::ImportModel, "savedmodel-signaturedefs-to-mlir",
                     "Read a SavedModel, or a .meta graph with its checkpoint"),
          clEnumValN(Direction::Export, "mlir-to-graphdef", "Write a GraphDef"))};

  cl::opt<bool> binary{"binary", cl::desc("Write the GraphDef in binary form"), cl::cat(category)};
  cl::opt<std::string> entry{
      "entry", cl::desc("The function to export as the graph (default: main)"), cl::cat(category)};

  cl::opt<bool> bytecode{"emit-bytecode", cl::desc("Write MLIR as bytecode"), cl::cat(category)};
  cl::list<std::string> inputs{"tf-input-arrays", cl::CommaSeparated,
                               cl::desc("Tensors that become arguments"), cl::cat(category)};
  cl::list<std::string> dtypes{"tf-input-data-types", cl::CommaSeparated,
                               cl::desc("Their dtypes, such as DT_FLOAT"), cl::cat(category)};
  cl::opt<std::string> shapes{"tf-input-shapes",
                              cl::desc("Their shapes, as in 1,?,3:4:* (nothing for a scalar)"),
                              cl::cat(category)};
  cl::list<std::string> outputs{"tf-output-arrays", cl::CommaSeparated,
                                cl::desc("Tensors that become results"), cl::cat(category)};
  cl::list<std::string> controlOutputs{"tf-control-output-arrays", cl::CommaSeparated,
                                       cl::desc("Nodes that must run"), cl::cat(category)};
  cl::opt<bool> prune{"tf-prune-unused-nodes", cl::desc("Drop the nodes that no output needs"),
                      cl::cat(category)};
  cl::opt<bool> asFunction{"tf-graph-as-function",
                           cl::desc("Take arguments and results from _Arg and _Retval nodes"),
                           cl::cat(category)};

  cl::list<std::string> tags{"tf-savedmodel-tags", cl::CommaSeparated,
                             cl::desc("The MetaGraph's tags (default: serve, or the only set)"),
                             cl::cat(category)};
  cl::list<std::string> signatures{
      "tf-savedmodel-exported-names", cl::CommaSeparated,
      cl::desc("The signatures to read (default: serving_default, or the only one)"),
      cl::cat(category)};
  // The names that tfx-freeze and the reader's messages use.
  cl::alias tagsAlias{"tags", cl::aliasopt(tags), cl::CommaSeparated};
  cl::alias signaturesAlias{"signature", cl::aliasopt(signatures), cl::CommaSeparated};
  cl::alias outputsAlias{"outputs", cl::aliasopt(outputs), cl::CommaSeparated};
};

std::vector<std::string> names(const cl::list<std::string> &list) {
  std::vector<std::string> given(list.begin(), list.end());
  std::erase(given, "");
  return given;
}

llvm::Error parseShape(StringRef text, proto::TensorShape &shape) {
  shape.set_unknown_rank(text == "*");
  if (text.empty() || text == "*")
    return llvm::Error::success();
  for (StringRef size : llvm::split(text, ',')) {
    int64_t number = -1;
    if (size.trim() != "?" && (size.trim().getAsInteger(10, number) || number < -1))
      return createStringError("-tf-input-shapes: '" + text + "' is not a shape");
    shape.add_dim()->set_size(number);
  }
  return llvm::Error::success();
}

llvm::Error readImportOptions(const Flags &flags, ImportOptions &options) {
  for (const std::string &name : names(flags.inputs))
    options.inputs.emplace_back().name = name;
  options.outputs = names(flags.outputs);
  options.controlOutputs = names(flags.controlOutputs);
  options.pruneUnusedNodes = flags.prune;
  options.graphAsFunction = flags.asFunction;
  if (options.graphAsFunction && (!options.inputs.empty() || !options.outputs.empty()))
    return createStringError("-tf-graph-as-function takes no input or output arrays");

  SmallVector<StringRef> shapes;
  if (!flags.shapes.empty())
    StringRef(flags.shapes).split(shapes, ':');
  bool hasDtypes = !names(flags.dtypes).empty();
  if ((hasDtypes && flags.dtypes.size() != options.inputs.size()) ||
      (!shapes.empty() && shapes.size() != options.inputs.size()))
    return createStringError(
        "-tf-input-data-types and -tf-input-shapes need one entry for each of -tf-input-arrays");
  for (auto [index, input] : llvm::enumerate(options.inputs)) {
    if (hasDtypes && !flags.dtypes[index].empty() &&
        !proto::DataType_Parse(flags.dtypes[index], &input.dtype))
      return createStringError("-tf-input-data-types: '" + flags.dtypes[index] +
                               "' is not a dtype");
    if (!shapes.empty())
      if (llvm::Error error = parseShape(shapes[index], input.shape.emplace()))
        return error;
  }
  return llvm::Error::success();
}

llvm::Error readGraph(StringRef path, proto::GraphDef &graph) {
  if (llvm::Error error = readProtoFile(path, graph))
    return error;
  size_t size = graph.ByteSizeLong();
  graph.DiscardUnknownFields();
  if (graph.ByteSizeLong() != size)
    llvm::errs()
        << path
        << ": warning: dropped fields that a GraphDef of TensorFlow " TFX_TENSORFLOW_VERSION
           " does not have\n";
  return llvm::Error::success();
}

LogicalResult writeModule(const Flags &flags, const OwningOpRef<ModuleOp> &module) {
  return success(module && succeeded(writeFile(flags.output, [&](raw_ostream &os) {
                   return writeMlir(*module, os, flags.bytecode);
                 })));
}

LogicalResult importFile(const Flags &flags, MLIRContext &context) {
  ImportOptions options;
  google::protobuf::Arena arena;
  auto &graph = *proto::GraphDef::default_instance().New(&arena);
  if (failed(report(flags.input, readImportOptions(flags, options))) ||
      failed(report(flags.input, readGraph(flags.input, graph))))
    return failure();
  return writeModule(flags, importGraphDef(graph, UnknownLoc::get(&context), options));
}

LogicalResult importModel(const Flags &flags, MLIRContext &context) {
  ModelFiles files;
  if (failed(report(flags.input, findModelFiles(flags.input).moveInto(files))))
    return failure();
  SavedModelOptions options;
  options.tags.assign(flags.tags.begin(), flags.tags.end());
  options.signatures = names(flags.signatures);
  options.outputs = names(flags.outputs);
  return writeModule(flags, importSavedModel(files, UnknownLoc::get(&context), options).module);
}

LogicalResult exportFile(const Flags &flags, MLIRContext &context) {
  auto file = readMlirFile(flags.input);
  if (failed(report(flags.input, file.takeError())))
    return failure();
  llvm::MemoryBufferRef source = **file;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*file), SMLoc());
  SourceMgrDiagnosticHandler handler(sources, &context);
  shortenDiagnostics(&context, source.getBufferIdentifier(), source.getBuffer());
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, &context);
  proto::GraphDef graph;
  if (!module || failed(exportGraphDef(*module, graph, StringRef(flags.entry).ltrim('@'))))
    return failure();
  return writeFile(flags.output, [&](raw_ostream &os) {
    return report(flags.input, writeGraphDef(graph, os, flags.binary));
  });
}

LogicalResult translate(const Flags &flags, MLIRContext &context) {
  if (flags.direction == Direction::Export)
    return exportFile(flags, context);
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler(
      [&](Diagnostic &diagnostic) { llvm::errs() << describeAtNodes(flags.input, diagnostic); });
  return flags.direction == Direction::ImportModel ? importModel(flags, context)
                                                   : importFile(flags, context);
}

} // namespace

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  Flags flags;
  SharedFlags sharedFlags;
  cl::getRegisteredOptions().lookup("extra-ops")->addCategory(flags.category);
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  cl::HideUnrelatedOptions(flags.category);
  cl::ParseCommandLineOptions(
      argc, argv,
      "Converts TensorFlow's GraphDefs and SavedModels to MLIR, and MLIR to GraphDefs\n");

  DialectRegistry registry;
  registerDialects(registry);
  MLIRContext context(registry);
  return failed(sharedFlags.apply()) || failed(translate(flags, context));
}
