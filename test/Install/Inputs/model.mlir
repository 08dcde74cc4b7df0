!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "w", type = tensor<f32>, value = dense<2.0> : tensor<f32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "sum", type = tensor<f32>, value = dense<0.0> : tensor<f32>} : () -> ()
  func.func @serve(%w: !handle {tf_saved_model.bound_input = @w}, %sum: !handle {tf_saved_model.bound_input = @sum})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %0 = "tf.ReadVariableOp"(%w) : (!handle) -> tensor<f32>
    %1 = "tf.Square"(%0) : (tensor<f32>) -> tensor<f32>
    "tf.AssignAddVariableOp"(%sum, %1) : (!handle, tensor<f32>) -> ()
    return
  }
}

// CHECK: "tf.Const"() <{value = dense<2.000000e+00>
// PLAIN: "tf.Square"
// EXTENDED: "tf.Mul"{{.*}} {device = "/device:CPU:0"}
// PLAIN: "tf.AddV2"
// EXTENDED: "tf.Sub"
