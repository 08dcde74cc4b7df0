#include "Runner.h"

#include "Target/Proto/Signatures.h"
#include "tfx/Support/Nodes.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace mlir::tfx {
namespace graph {
namespace {

namespace fs = llvm::sys::fs;

std::map<std::string, std::shared_ptr<const GraphPass>> &registeredPasses() {
  static std::map<std::string, std::shared_ptr<const GraphPass>> passes;
  return passes;
}

std::string findRunner() {
  if (std::optional<std::string> chosen = llvm::sys::Process::GetEnv("TFX_GRAPH_RUNNER"))
    return *chosen;
  std::string self = fs::getMainExecutable("", reinterpret_cast<void *>(&findRunner));
  return (llvm::sys::path::parent_path(self) + "/tfx-graph-runner").str();
}

Error unknownPass(ArrayRef<std::string> names, StringRef listing) {
  SmallVector<StringRef> known;
  listing.split(known, '\n', -1, /*KeepEmpty=*/false);
  llvm::append_range(known, llvm::make_first_range(registeredPasses()));
  const auto *unknown =
      llvm::find_if(names, [&](StringRef name) { return !llvm::is_contained(known, name); });
  StringRef name = unknown == names.end() ? names.front() : *unknown;
  return error("could not find pass {0}; the nearest names are {1}", name,
               listNearestNames(name, known, 3));
}

} // namespace

Error runInTensorFlow(ArrayRef<std::string> names, proto::GraphDef &graph, StringRef purpose) {
  std::string runner = findRunner();
  if (!fs::can_execute(runner))
    return error("{0} tfx-graph-runner, which is missing at {1}; `tools/dev runner` builds it",
                 purpose.empty()
                     ? "could not find pass " + names.front() + ": TensorFlow's passes need"
                     : purpose.str() + " needs",
                 runner);

  // TempFile also removes itself when this process is interrupted.
  enum : uint8_t { Input, ExtraOps, Output, Log, Count };
  SmallVector<fs::TempFile, Count> files;
  llvm::scope_exit cleanUp([&] {
    for (fs::TempFile &file : files)
      llvm::consumeError(file.discard());
  });
  SmallString<256> model;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, model);
  // LLVM would fill in a `%` of the folder's name, too.
  if (model.str().contains('%'))
    model = "/tmp";
  llvm::sys::path::append(model, "tfx-graph-%%%%%%%%");
  while (files.size() < Count) {
    Expected<fs::TempFile> file = fs::TempFile::create(model, fs::owner_read | fs::owner_write);
    if (!file)
      return error("could not create a file like {0}: {1}", model, toString(file.takeError()));
    files.push_back(std::move(*file));
  }
  if (graph.ByteSizeLong() > kMaxMessageBytes)
    return error("the graph is above protobuf's limit of 2 GB");
  if (!graph.SerializeToFileDescriptor(files[Input].FD) ||
      !getExtraOps().SerializeToFileDescriptor(files[ExtraOps].FD))
    return error("could not write {0}: {1}", files[Input].TmpName,
                 llvm::errnoAsErrorCode().message());

  SmallVector<StringRef> arguments = {runner, files[Input].TmpName, files[ExtraOps].TmpName,
                                      files[Output].TmpName};
  llvm::append_range(arguments, names);
  std::string why;
  StringRef log = files[Log].TmpName;
  int status = llvm::sys::ExecuteAndWait(runner, arguments, std::nullopt, {StringRef(), log, log},
                                         0, 0, &why);

  auto read = [&](int file) {
    auto buffer = llvm::MemoryBuffer::getFile(files[file].TmpName);
    return buffer ? (*buffer)->getBuffer().str() : std::string();
  };
  constexpr size_t kShownLog = 2000;
  switch (status) {
  case kDone:
    return graph.ParseFromString(read(Output)) && graph.ByteSizeLong() != 0
               ? Error::success()
               : error("tfx-graph-runner did not write a graph");
  case kPassFailed:
    return purpose.empty()
               ? error("{0}", read(Output))
               : error("{0} failed: {1}", purpose, StringRef(read(Output)).split(": ").second);
  case kUnknownPass:
    return unknownPass(names, read(Output));
  default:
    return error("tfx-graph-runner crashed in {0} ({1})\n{2}", llvm::join(names, ","),
                 why.empty() ? "exit status " + std::to_string(status) : why,
                 StringRef(read(Log)).take_back(kShownLog).trim());
  }
}

Error runGraphPass(const GraphPass &pass, proto::GraphDef &graph) {
  if (Error failure = pass.run(graph))
    return error("{0}: {1}", pass.getName(), toString(std::move(failure)));
  return Error::success();
}

Error runGraphPasses(ArrayRef<std::string> names, proto::GraphDef &graph) {
  // `--graph-passes=` gives one empty name.
  if (names.size() == 1 && names.front().empty())
    return Error::success();
  while (!names.empty()) {
    ArrayRef<std::string> batch =
        names.take_until([](const std::string &name) { return registeredPasses().contains(name); });
    if (Error failure = batch.empty() ? runGraphPass(*registeredPasses()[names.front()], graph)
                                      : runInTensorFlow(batch, graph))
      return failure;
    names = names.drop_front(std::max<size_t>(batch.size(), 1));
  }
  return Error::success();
}

Error keepOrderOfNodes(proto::GraphDef &graph, function_ref<Error()> change) {
  // By function and then by node. They are negative, so that a new node's 0 comes last.
  llvm::StringMap<llvm::StringMap<int>> positions;
  int next = std::numeric_limits<int>::min();
  forEachNode(graph, [&](proto::NodeDef &node, StringRef function) {
    positions[function][node.name()] = next++;
  });
  if (Error failure = change())
    return failure;

  auto sortNodes = [&](StringRef function, NodeDefs &nodes) {
    auto key = [&body = positions[function]](const proto::NodeDef *node) {
      return std::pair(body.lookup(node->name()), StringRef(node->name()));
    };
    std::sort(nodes.pointer_begin(), nodes.pointer_end(),
              [&](auto *lhs, auto *rhs) { return key(lhs) < key(rhs); });
  };
  sortNodes("", *graph.mutable_node());
  auto &functions = *graph.mutable_library()->mutable_function();
  std::sort(functions.pointer_begin(), functions.pointer_end(),
            [](auto *lhs, auto *rhs) { return lhs->signature().name() < rhs->signature().name(); });
  for (proto::FunctionDef &function : functions)
    sortNodes(function.signature().name(), *function.mutable_node_def());
  return Error::success();
}

} // namespace graph

void registerGraphPass(std::shared_ptr<const GraphPass> pass) {
  std::string name = pass->getName().str();
  graph::registeredPasses()[name] = std::move(pass);
}

} // namespace mlir::tfx
