// Runs TensorFlow's own graph passes for tfx-opt. It is a process of its own because TensorFlow
// bundles another LLVM and MLIR, whose symbols clash with ours.

#include "Passes.h"

#include "Shapes.h"
#include "Target/Proto/RunnerProtocol.h"
#include "tensorflow/core/framework/common_shape_fns.h"
#include "tensorflow/core/framework/op.h"
#include "tensorflow/core/platform/env.h"

#include <iostream>

namespace {

namespace tf = tensorflow;
using namespace mlir::tfx::graph;

std::string listing(const tfx::Passes &passes) {
  std::string text;
  for (const auto &[name, pass] : passes)
    text += name + "\n";
  return text;
}

absl::Status registerExtraOps(const std::string &path) {
  tf::OpList ops;
  TF_RETURN_IF_ERROR(tf::ReadBinaryProto(tf::Env::Default(), path, &ops));
  for (const tf::OpDef &op : ops.op()) {
    TF_RETURN_IF_ERROR(tf::ValidateOpDef(op));
    tf::OpRegistry::Global()->Register([op](tf::OpRegistrationData *data) {
      *data = tf::OpRegistrationData(op, tf::shape_inference::UnknownShape);
      return absl::OkStatus();
    });
  }
  return absl::OkStatus();
}

int finish(RunnerStatus status, const std::string &path, const std::string &content) {
  absl::Status written = tf::WriteStringToFile(tf::Env::Default(), path, content);
  if (!written.ok())
    std::cerr << written.message() << '\n';
  return written.ok() ? status : kUsage;
}

} // namespace

int main(int argc, char **argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  tfx::Passes passes = tfx::findPasses();
  if (arguments == std::vector<std::string>{"--list"}) {
    std::cout << listing(passes);
    return kDone;
  }
  if (arguments.size() < 4) {
    std::cerr << "usage: tfx-graph-runner --list\n"
                 "       tfx-graph-runner GRAPH.pb EXTRA_OPS.pb OUTPUT.pb PASS...\n";
    return kUsage;
  }
  const std::string &output = arguments[2];
  std::vector<std::string> names(arguments.begin() + 3, arguments.end());
  tfx::Passes steps = tfx::findImportSteps();
  for (const std::string &name : names)
    if (passes.count(name) == 0 && steps.count(name) == 0)
      return finish(kUnknownPass, output, listing(passes));
  bool areSteps = steps.count(names.front()) != 0;
  passes.merge(steps);

  tf::GraphDef graph;
  absl::Status status = tf::ReadBinaryProto(tf::Env::Default(), arguments[0], &graph);
  status.Update(registerExtraOps(arguments[1]));
  for (const std::string &name : names) {
    if (status.ok())
      status = passes[name](graph);
    if (!status.ok())
      return finish(kPassFailed, output, name + ": " + std::string(status.message()));
  }
  // The nodes that a pass made get what shapes there are to be had.
  if (!areSteps)
    tfx::annotateShapes(graph, /*usesOutputShapes=*/false).IgnoreError();
  return finish(kDone, output, graph.SerializeAsString());
}
