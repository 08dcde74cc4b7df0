// The exporter and both pipelines agree on the names.
// RUN: tfx-translate -mlir-to-graphdef %s | grep '^  name' | FileCheck %s --check-prefix=GRAPH
// RUN: tfx-opt %s -tfx-inference-pipeline=allow-mutable-tensors=true | FileCheck %s --check-prefix=FROZEN
// RUN: tfx-opt %s -tfx-pure-function-pipeline | FileCheck %s --check-prefix=PURE

// GRAPH: name: "left/image"
// GRAPH-NEXT: name: "right/image"
// GRAPH: name: "top_1_1"
// GRAPH-NEXT: name: "top_1"
// GRAPH-NEXT: name: "boxes/0"
// GRAPH-NEXT: name: "steps"
// FROZEN: inputs = "left/image:0,right/image:0", outputs = "top_1_1:0,top_1:0,boxes/0:0,steps:0"
// PURE: inputs = "left/image,right/image,steps_1", outputs = "top_1_1,top_1,boxes/0,steps,steps_1_new"

!t = tensor<f32>
!handle = tensor<!tf_type.resource<!t>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "steps", type = !t, value = dense<0.0> : !t} : () -> ()
  func.func @serve(%l: !t {tf_saved_model.index_path = [0, "left", "image"]},
                   %r: !t {tf_saved_model.index_path = [0, "right", "image"]},
                   %steps: !handle {tf_saved_model.bound_input = @steps})
      -> (!t {tf_saved_model.index_path = ["top 1"]}, !t {tf_saved_model.index_path = ["top_1"]},
          !t {tf_saved_model.index_path = ["boxes", 0]}, !t {tf_saved_model.index_path = ["steps"]})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %old = "tf.ReadVariableOp"(%steps) : (!handle) -> !t
    "tf.AssignVariableOp"(%steps, %l) : (!handle, !t) -> ()
    return %l, %r, %l, %old : !t, !t, !t, !t
  }
}
