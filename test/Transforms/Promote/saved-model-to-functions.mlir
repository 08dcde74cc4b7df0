// RUN: tfx-opt %s -split-input-file -tfx-saved-model-to-functions -verify-diagnostics | FileCheck %s --implicit-check-not=tf_saved_model

!t = tensor<f32>
!handle = tensor<!tf_type.resource<!t>>

// The first value is what the initializer makes of the saved one.
// CHECK: func.func private @init
// CHECK: func.func @step(
// CHECK-SAME: inputs = "x,w", outputs = "y"
// CHECK: func.func @step_initial_state()
// CHECK-NEXT: %[[SAVED:.*]] = "tf.Const"() <{value = dense<3.0
// CHECK-NEXT: %[[FIRST:.*]] = "tf.Neg"(%[[SAVED]])
// CHECK-NEXT: return %[[FIRST]]
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "w", type = !t, value = dense<3.0> : !t} : () -> ()
  func.func @init(%w: !handle {tf_saved_model.bound_input = @w}) attributes {tf_saved_model.exported_names = ["init"]} {
    %0 = "tf.ReadVariableOp"(%w) : (!handle) -> !t
    %1 = "tf.Neg"(%0) : (!t) -> !t
    "tf.AssignVariableOp"(%w, %1) : (!handle, !t) -> ()
    return
  }
  func.func @f(%x: !t {tf_saved_model.index_path = ["x"]}, %w: !t {tf.resource_name = "w", tf_saved_model.index_path = ["w"]})
      -> (!t {tf_saved_model.index_path = ["y"]}) attributes {tf_saved_model.exported_names = ["step"]} {
    return %x : !t
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-warning @+1 {{the model has no first value for the variable "w"}}
  func.func @f(%w: tensor<f32> {tf.resource_name = "w", tf_saved_model.index_path = ["w"]})
      attributes {tf_saved_model.exported_names = ["f"]} {
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.asset"() {filename = "words.txt", sym_name = "words"} : () -> ()
  // expected-error @+1 {{the function still binds @words}}
  func.func @f(%path: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
      attributes {tf_saved_model.exported_names = ["f"]} {
    return
  }
}
