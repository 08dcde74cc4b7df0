#include "ReadIr.h"

#include "mlir/Parser/Parser.h"
#include "tfx/Dialect/Dialects.h"
#include "tfx/Dialect/TFSavedModel.h"
#include "tfx/Passes.h"
#include "tfx/Tools/Files.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::tfx {

static llvm::Error refuseFlagsOfModels(const ModelFlags &flags) {
  for (const cl::Option &flag : std::initializer_list<std::reference_wrapper<const cl::Option>>{
           flags.checkpoint, flags.signatures, flags.tags, flags.inputs, flags.outputs,
           flags.values, flags.list, flags.listNodes})
    if (flag.getNumOccurrences() != 0)
      return llvm::createStringError("--" + flag.ArgStr +
                                     " needs the model's own files, and this is IR");
  return llvm::Error::success();
}

LogicalResult loadIr(const ModelFlags &flags, Pipeline simplify, MLIRContext &context,
                     LoadedModel &model) {
  std::unique_ptr<llvm::MemoryBuffer> input;
  std::vector<std::pair<std::string, std::string>> shapes;
  if (failed(report(flags.model, refuseFlagsOfModels(flags))) ||
      failed(report(flags.model, flags.readShapes().moveInto(shapes))) ||
      failed(report(flags.model, readMlirFile(flags.model).moveInto(input))))
    return failure();
  DialectRegistry more;
  registerLoweredDialects(more);
  registerBytecodeMigration(more, input->getBuffer());
  context.appendDialectRegistry(more);
  {
    llvm::MemoryBufferRef text = *input;
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(std::move(input), SMLoc());
    SourceMgrDiagnosticHandler handler(sources, &context);
    ScopedDiagnosticHandler shortener(
        &context, makeShortDiagnosticsHandler(text.getBufferIdentifier(), text.getBuffer()));
    model.module = parseSourceFile<ModuleOp>(sources, &context);
  }
  if (!model.module)
    return failure();
  if (llvm::none_of(model.module->getOps<func::FuncOp>(),
                    [](func::FuncOp function) { return function.isPublic(); }))
    return report(flags.model, llvm::createStringError("the module has no public function"));
  return runPasses(*model.module, [&](OpPassManager &manager) {
    SetInputShapesPassOptions options;
    for (const auto &[key, shape] : shapes)
      options.shapes.push_back((key + ":").append(shape));
    if (flags.dropAsserts)
      manager.addPass(createDropAssertsPass());
    manager.addPass(createSetInputShapesPass(options));
    if (tf_saved_model::hasSemantics(*model.module))
      simplify(manager);
  });
}

} // namespace mlir::tfx
