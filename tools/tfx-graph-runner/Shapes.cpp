#include "Shapes.h"

#include "Target/Proto/RunnerProtocol.h"
#include "tensorflow/core/common_runtime/function_body.h"
#include "tensorflow/core/common_runtime/function_def_utils.h"
#include "tensorflow/core/common_runtime/graph_constructor.h"
#include "tensorflow/core/common_runtime/shape_refiner.h"
#include "tensorflow/core/graph/algorithm.h"

namespace tfx {
namespace {

namespace tf = tensorflow;
using namespace mlir::tfx::graph;

/// A stated shape that contradicts the inferred one is passed over.
void addOutputShapes(tf::ShapeRefiner &refiner, const tf::Node &node) {
  const tf::AttrValue *stated = node.attrs().Find(kOutputShapes);
  tf::shape_inference::InferenceContext *context = refiner.GetContext(&node);
  if (!stated || !context || stated->list().shape_size() != node.num_outputs())
    return;
  for (int output = 0; output < node.num_outputs(); ++output)
    if (tf::shape_inference::ShapeHandle shape;
        context->MakeShapeFromShapeProto(stated->list().shape(output), &shape).ok())
      refiner.SetShape(&node, output, shape).IgnoreError();
}

absl::Status annotate(const tf::Graph &graph, int producer, bool usesOutputShapes,
                      tf::protobuf::RepeatedPtrField<tf::NodeDef> &defs) {
  tf::ShapeRefiner refiner(producer, graph.op_registry());
  refiner.set_require_shape_inference_fns(false);
  std::vector<tf::Node *> order;
  tf::GetReversePostOrder(graph, &order, tf::NodeComparatorName(),
                          [](const tf::Edge &edge) { return !edge.src()->IsNextIteration(); });
  absl::Status status;
  for (const tf::Node *node : order) {
    status.Update(refiner.AddNode(node));
    if (usesOutputShapes)
      addOutputShapes(refiner, *node);
  }

  auto nodes = graph.BuildNodeNameIndex();
  for (tf::NodeDef &def : defs) {
    auto node = nodes.find(def.name());
    tf::shape_inference::InferenceContext *shapes =
        node == nodes.end() ? nullptr : refiner.GetContext(node->second);
    for (int output = 0; shapes && output < shapes->num_outputs(); ++output)
      shapes->ShapeHandleToProto(
          shapes->output(output),
          (*def.mutable_attr())[kInferredShapes].mutable_list()->add_shape());
  }
  return status;
}

} // namespace

absl::Status toGraph(const tf::GraphDef &def, tf::Graph &graph) {
  tf::GraphConstructorOptions options;
  options.allow_internal_ops = true;
  return tf::ConvertGraphDefToGraph(options, def, &graph);
}

absl::Status annotateShapes(tf::GraphDef &def, bool usesOutputShapes) {
  tf::Graph graph(tf::OpRegistry::Global());
  TF_RETURN_IF_ERROR(toGraph(def, graph));
  int producer = def.versions().producer();
  for (tf::FunctionDef &function : *def.mutable_library()->mutable_function()) {
    std::unique_ptr<tf::FunctionBody> body;
    if (tf::FunctionDefToBodyHelper(function, tf::AttrSlice(), &graph.flib_def(), &body).ok())
      annotate(*body->graph, producer, usesOutputShapes, *function.mutable_node_def())
          .IgnoreError();
  }
  return annotate(graph, producer, usesOutputShapes, *def.mutable_node());
}

} // namespace tfx
