// RUN: tfx-opt %s -tfx-saved-model-to-functions | FileCheck %s --implicit-check-not=tf_saved_model
// CHECK: func.func @get(
// CHECK: func.func @get_initial_state()
// CHECK-NEXT: dense<7>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "n", type = tensor<i32>, value = dense<7> : tensor<i32>} : () -> ()
  func.func @f(%n: tensor<i32> {tf.resource_name = "n", tf_saved_model.index_path = ["n"]})
      -> (tensor<i32> {tf_saved_model.index_path = ["count"]})
      attributes {tf_saved_model.exported_names = ["get"]} {
    return %n : tensor<i32>
  }
}
