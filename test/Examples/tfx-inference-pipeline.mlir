// RUN: tfx-opt %s -tfx-inference-pipeline | FileCheck %s
// CHECK: @serve(%arg0: tensor<f32> {tf_saved_model.index_path = ["x"]})
// CHECK-NEXT: "tf.Const"() <{value = dense<2.000000e+00>
// CHECK-NEXT: "tf.Mul"
// CHECK-NEXT: return
// CHECK-NOT: func
!t = tensor<f32>
!handle = tensor<!tf_type.resource<!t>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "w", type = !t, value = dense<4.0> : !t} : () -> ()
  func.func @serve(%x: !t {tf_saved_model.index_path = ["x"]}, %w: !handle {tf_saved_model.bound_input = @w})
      -> (!t {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %0 = "tf.StatefulPartitionedCall"(%x, %w) {f = @layer, config = "", config_proto = "", executor_type = ""} : (!t, !handle) -> !t
    return %0 : !t
  }
  func.func private @layer(%x: !t, %w: !handle) -> !t {
    %0 = "tf.ReadVariableOp"(%w) : (!handle) -> !t
    %1 = "tf.Sqrt"(%0) : (!t) -> !t
    %2 = "tf.Mul"(%x, %1) : (!t, !t) -> !t
    return %2 : !t
  }
}
