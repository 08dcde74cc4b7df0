// RUN: tfx-opt %s -tfx-state-as-io | FileCheck %s
// CHECK: func.func @count(%[[CALLS:.*]]: tensor<f32> {tf.aliasing_output = 0 : i64, tf.resource_name = "calls"
// CHECK-SAME: index_path = ["calls_new"]
// CHECK: %[[NEW:.*]] = "tf.AddV2"(%[[CALLS]],
// CHECK: return %[[NEW]]
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "calls", type = tensor<f32>, value = dense<0.0> : tensor<f32>} : () -> ()
  func.func @count(%calls: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @calls})
      attributes {tf_saved_model.exported_names = ["count"]} {
    %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
    "tf.AssignAddVariableOp"(%calls, %one) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    return
  }
}
