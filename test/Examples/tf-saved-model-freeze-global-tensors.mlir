// RUN: tfx-opt %s -tf-saved-model-freeze-global-tensors | FileCheck %s
// CHECK: @serve()
// CHECK-NEXT: "tf.Const"() <{value = dense<2.000000e+00>
!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "w", type = tensor<f32>, value = dense<2.0> : tensor<f32>} : () -> ()
  func.func @serve(%w: !handle {tf_saved_model.bound_input = @w}) -> (tensor<f32> {tf_saved_model.index_path = []})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %0 = "tf.ReadVariableOp"(%w) : (!handle) -> tensor<f32>
    return %0 : tensor<f32>
  }
}
