#include "Lowering.h"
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

static llvm::Expected<std::string> findIreeCompile() {
  if (llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(kCompiler))
    return *found;
  return llvm::createStringError(
      "a .vmfb file and --check need iree-compile on the PATH; run `pip install iree-base-compiler "
      "iree-base-runtime`, or install the wheel as `tfx-opt[iree]`");
}

static LogicalResult writeText(ModuleOp module, StringRef path) {
  return writeFile(path, [&](raw_ostream &os) {
    printWithWeights(module, os);
    return success();
  });
}

static LogicalResult withCompiled(ModuleOp module, UseCompiled use) {
  return withTemporaryFolder([&](const std::string &folder) {
    std::string text = folder + "/lowered.mlir";
    std::string compiled = folder + "/lowered.vmfb";
    std::string program;
    if (failed(report(kCompiler, findIreeCompile().moveInto(program))) ||
        failed(writeText(module, text)))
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

llvm::Error checkLoweredPath(const ModelFiles &files, StringRef path, bool approves) {
  if (path.empty())
    return llvm::createStringError(
        "name the result with -o, as in `-o model.vmfb` or `-o model.mlir`");
  if (path.ends_with(".mlirbc"))
    return llvm::createStringError(
        "the result is text, since compilers read no other MLIR's bytecode; name a .mlir file");
  if (!isCompiledFile(path) && !path.ends_with(".mlir") && path != "-" &&
      !path.starts_with("/dev/"))
    return llvm::createStringError(
        "-o names a .vmfb file, which IREE runs, or a .mlir file, and '" + path + "' is neither");
  if (approves || isCompiledFile(path))
    if (llvm::Error missing = findIreeCompile().takeError())
      return missing;
  return files.checkIsOutside(path);
}

LogicalResult writeModel(const LoweredModule &model, StringRef path, UseCompiled approve) {
  if (failed(report(path, checkLoweredPath(model.files, path))))
    return failure();
  ModuleOp module = *model.module;
  if (!isCompiledFile(path))
    return success((!approve || succeeded(withCompiled(module, approve))) &&
                   succeeded(writeText(module, path)));
  return withCompiled(module, [&](const std::string &compiled) {
    if (approve && failed(approve(compiled)))
      return failure();
    return writeFile(path, [&](raw_ostream &os) {
      auto bytes = llvm::MemoryBuffer::getFile(compiled);
      if (bytes)
        os << (*bytes)->getBuffer();
      return report(compiled, llvm::errorCodeToError(bytes.getError()));
    });
  });
}

} // namespace mlir::tfx
