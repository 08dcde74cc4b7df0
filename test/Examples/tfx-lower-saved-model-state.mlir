// RUN: tfx-opt %s -tfx-lower-saved-model-state | FileCheck %s --implicit-check-not=global_tensor
// CHECK: @get()
// CHECK: tf.VarHandleOp
// CHECK: tf.AssignVariableOp
!handle = tensor<!tf_type.resource<tensor<i32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "n", type = tensor<i32>, value = dense<7> : tensor<i32>} : () -> ()
  func.func @get(%n: !handle {tf_saved_model.bound_input = @n}) -> (tensor<i32> {tf_saved_model.index_path = ["count"]})
      attributes {tf_saved_model.exported_names = ["get"]} {
    %0 = "tf.ReadVariableOp"(%n) : (!handle) -> tensor<i32>
    return %0 : tensor<i32>
  }
}
