// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tfx-state-as-io | FileCheck %s

// What an initializer assigns becomes the first value.
// CHECK: sym_name = "past", type = tensor<2xf32>, value = dense<3.000000e+00> : tensor<2xf32>
// CHECK: func.func @init()
// CHECK-NOT: tf.AssignVariableOp
// CHECK: func.func @get(%[[PAST:.*]]: tensor<2xf32> {tf.resource_name = "past"
// CHECK-NEXT: return %[[PAST]]
!handle = tensor<!tf_type.resource<tensor<2xf32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "past", type = tensor<2xf32>, value = dense<0.0> : tensor<2xf32>} : () -> ()
  func.func @init(%past: !handle {tf_saved_model.bound_input = @past}) attributes {tf_saved_model.exported_names = ["init"]} {
    %sizes = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
    %three = "tf.Const"() {value = dense<3.0> : tensor<f32>} : () -> tensor<f32>
    %0 = "tf.Fill"(%sizes, %three) : (tensor<1xi32>, tensor<f32>) -> tensor<2xf32>
    "tf.AssignVariableOp"(%past, %0) : (!handle, tensor<2xf32>) -> ()
    return
  }
  func.func @get(%past: !handle {tf_saved_model.bound_input = @past}) -> (tensor<2xf32> {tf_saved_model.index_path = ["y"]})
      attributes {tf_saved_model.exported_names = ["get"]} {
    %0 = "tf.ReadVariableOp"(%past) : (!handle) -> tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}

// -----

!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  // expected-error @+1 {{the model computes with it when it is loaded}}
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "loads", type = tensor<f32>, value = dense<0.0> : tensor<f32>} : () -> ()
  func.func @init(%loads: !handle {tf_saved_model.bound_input = @loads}) attributes {tf_saved_model.exported_names = ["init"]} {
    %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
    "tf.AssignAddVariableOp"(%loads, %one) : (!handle, tensor<f32>) -> ()
    return
  }
}
