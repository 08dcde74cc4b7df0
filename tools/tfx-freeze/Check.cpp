#include "Freeze.h"
#include "tfx/Tools/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace mlir::tfx {

namespace fs = llvm::sys::fs;

LogicalResult checkOnTensorFlow(const ModelFiles &files, ArrayRef<std::string> tags,
                                const Summary &summary,
                                function_ref<LogicalResult(raw_ostream &)> writeGraph) {
  SmallString<256> script(fs::getMainExecutable("", reinterpret_cast<void *>(&checkOnTensorFlow)));
  llvm::sys::path::remove_filename(script);
  llvm::sys::path::append(script, "tfx-freeze-check");

  SmallString<256> graph;
  if (std::error_code code = fs::createTemporaryFile("tfx-freeze", "pb", graph))
    return report("--check", llvm::createStringError("cannot create a file: " + code.message()));
  llvm::FileRemover remover(graph);
  if (failed(writeFile(graph, writeGraph)))
    return failure();

  std::string tagList = llvm::join(tags, ",");
  SmallVector<StringRef> arguments = {script,           graph,   files.graph,
                                      files.checkpoint, tagList, summary.init};
  for (const ModelPort &port : summary.inputs)
    arguments.append({"input", port.key, port.original, port.frozen});
  for (const ModelPort &port : summary.outputs)
    arguments.append({"output", port.key, port.original, port.frozen});
  std::string why;
  int status = llvm::sys::ExecuteAndWait(script, arguments, std::nullopt, {}, 0, 0, &why);
  // With status 1, the script has said what is wrong.
  if (status == 0 || status == 1)
    return success(status == 0);
  return report(script, llvm::createStringError("--check needs python3 with TensorFlow: " + why));
}

} // namespace mlir::tfx
