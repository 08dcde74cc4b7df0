// RUN: tfx-opt %s -tfx-keep-variables=names=rate | FileCheck %s
// CHECK: is_mutable, sym_name = "rate"
// CHECK-SAME: tfx.kept
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "rate", type = tensor<f32>, value = dense<0.1> : tensor<f32>} : () -> ()
  func.func @get(%rate: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @rate})
      -> (tensor<f32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["get"]} {
    %0 = "tf.ReadVariableOp"(%rate) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    return %0 : tensor<f32>
  }
}
