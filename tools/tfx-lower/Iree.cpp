#include "Iree.h"

#include "Text.h"
#include "load-model/Check.h"
#include "tfx/Tools/Files.h"
#include "llvm/Support/Program.h"

namespace mlir::tfx {

constexpr StringRef kCompiler = "iree-compile";

std::vector<std::string> makeCompileCommand(StringRef input, StringRef output) {
  auto asOperand = [](StringRef path) {
    return (path.starts_with("-") || path.starts_with("@") ? "./" : "") + path.str();
  };
  return {kCompiler.str(),
          asOperand(input),
          "-o",
          asOperand(output),
          "--iree-hal-target-device=local",
          "--iree-hal-local-target-device-backends=llvm-cpu",
          "--iree-llvmcpu-target-cpu=host",
          "--iree-input-demote-f64-to-f32=false",
          "--iree-opt-strip-assertions=false"};
}

llvm::Expected<std::string> findIreeCompile() {
  if (llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(kCompiler))
    return *found;
  return llvm::createStringError(
      "a .vmfb file and --check need iree-compile on the PATH; run `pip install iree-base-compiler "
      "iree-base-runtime`, or install the wheel as `tfx-opt[iree]`");
}

LogicalResult withCompiled(ModuleOp module, function_ref<LogicalResult(const std::string &)> use) {
  return withTemporaryFolder([&](const std::string &folder) {
    std::string text = folder + "/lowered.mlir";
    std::string compiled = folder + "/lowered.vmfb";
    std::string program;
    if (failed(report(kCompiler, findIreeCompile().moveInto(program))) ||
        failed(writeFile(text, [&](raw_ostream &os) {
          printWithWeights(module, os);
          return success();
        })))
      return failure();
    std::vector<std::string> command = makeCompileCommand(text, compiled);
    std::string why;
    // Standard output may be the summary.
    if (llvm::sys::ExecuteAndWait(program, llvm::to_vector_of<StringRef>(command), std::nullopt,
                                  {std::nullopt, StringRef(), std::nullopt}, 0, 0, &why) == 0)
      return use(compiled);
    return report(kCompiler, llvm::createStringError("it failed" + (why.empty() ? "" : ": " + why) +
                                                     "; `-o FILE.mlir` writes what it was given"));
  });
}

LogicalResult checkInIree(const std::string &compiled, const LoadedModel &model, StringRef sample,
                          LoweringSummary &summary) {
  llvm::json::Object signatures;
  for (const LoweredSignature &lowered : summary.signatures) {
    ModelSignature signature{lowered.name, nullptr};
    auto isKey = [](const LoweredPort &port) { return !port.isVariable; };
    llvm::copy_if(lowered.arguments, std::back_inserter(signature.inputs), isKey);
    llvm::copy_if(lowered.results, std::back_inserter(signature.outputs), isKey);
    llvm::json::Object described = describeForCheck(signature);
    described["lowered"] = lowered.describe();
    signatures[lowered.name] = std::move(described);
  }
  auto addResults = [&](const std::string &, llvm::json::Array &results) {
    results.push_back(llvm::json::Object{
        {"kind", "iree"}, {"path", toJson(compiled)}, {"signatures", std::move(signatures)}});
    return success();
  };
  return checkResults(summary.files, model, sample, addResults, summary.check);
}

} // namespace mlir::tfx
