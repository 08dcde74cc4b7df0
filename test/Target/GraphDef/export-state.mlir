// RUN: tfx-translate -mlir-to-graphdef %s 2> %t | grep -E '^  (name|op|input):' | FileCheck %s
// RUN: grep "warning: .*run the node 'init' once" %t

// `init` fills the variable and then runs the initializer. The output waits for neither.
// CHECK: op: "VarHandleOp"
// CHECK: name: "v/assign"
// CHECK: name: "init/NoOp"
// CHECK-NEXT: op: "StatefulPartitionedCall"
// CHECK-NEXT: input: "^v/assign"
// CHECK-NEXT: name: "init"
// CHECK-NEXT: op: "NoOp"
// CHECK-NEXT: input: "^init/NoOp"
// CHECK-NOT: init
// CHECK: name: "y"

!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@NoOp]} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>, value = dense<2.0> : tensor<f32>} : () -> ()
  func.func @NoOp() attributes {tf_saved_model.exported_names = ["setup"]} {
    %0 = "tf.Timestamp"() : () -> tensor<f64>
    return
  }
  func.func @serve(%v: !handle {tf_saved_model.bound_input = @v}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    "tfl.call_once"() {session_init_function = "NoOp"} : () -> ()
    %0 = "tf.ReadVariableOp"(%v) : (!handle) -> tensor<f32>
    return %0 : tensor<f32>
  }
}
