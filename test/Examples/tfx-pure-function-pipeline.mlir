// RUN: tfx-opt %s -tfx-pure-function-pipeline | FileCheck %s --implicit-check-not=tf_type.resource
// CHECK: func.func @add(%arg0: tensor<f32>, %arg1: tensor<f32> {tf.aliasing_output = 0 : i64, tf.resource_name = "total"})
// CHECK: func.func @add_initial_state()
!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "total", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  func.func @f(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}, %total: !handle {tf_saved_model.bound_input = @total})
      attributes {tf_saved_model.exported_names = ["add"]} {
    "tf.AssignAddVariableOp"(%total, %x) : (!handle, tensor<f32>) -> ()
    return
  }
}
