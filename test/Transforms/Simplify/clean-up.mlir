// RUN: tfx-opt %s -split-input-file -tfx-clean-up | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: tfx-opt %s -split-input-file -tfx-clean-up='share-weights unobserved-writes' | FileCheck %s --check-prefixes=CHECK,ALL

// Each step opens the way for another: fold, take the branch, inline, merge.
// CHECK-LABEL: @rounds
// CHECK-NEXT: %[[Y:.*]] = "tf.Tanh"(%arg0)
// CHECK-NEXT: return %[[Y]], %[[Y]]
// CHECK-NOT: private
func.func @rounds(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %index = "tf.Sub"(%one, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %0 = "tf.Case"(%index, %x) {branches = [@squash, @unknown], is_stateless = false} : (tensor<i32>, tensor<f32>) -> tensor<f32>
  %1 = "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}
func.func private @squash(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @unknown(tensor<f32>) -> tensor<f32>

// -----

// CHECK-LABEL: @one_weight_in_two_types
// PLAIN-COUNT-2: "tf.Const"
// ALL-NEXT: "tf.Const"
// ALL-NOT: "tf.Const"
func.func @one_weight_in_two_types() -> (tensor<12xi32>, tensor<*xi32>) {
  %0 = "tf.Const"() {value = dense<5> : tensor<12xi32>} : () -> tensor<12xi32>
  %1 = "tf.Const"() {value = dense<5> : tensor<12xi32>} : () -> tensor<*xi32>
  return %0, %1 : tensor<12xi32>, tensor<*xi32>
}

// -----

// CHECK-LABEL: @counts_calls
// PLAIN: tf.AssignAddVariableOp
// ALL-NEXT: return
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "n", type = tensor<i32>, value = dense<0> : tensor<i32>} : () -> ()
  func.func @counts_calls(%n: tensor<!tf_type.resource<tensor<i32>>> {tf_saved_model.bound_input = @n})
      attributes {tf_saved_model.exported_names = ["f"]} {
    %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
    "tf.AssignAddVariableOp"(%n, %one) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
    return
  }
}
