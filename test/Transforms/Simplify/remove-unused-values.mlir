// RUN: tfx-opt %s -split-input-file -tfx-remove-unused-values | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: tfx-opt %s -split-input-file -remove-dead-values | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: tfx-opt %s -split-input-file -tfx-remove-unused-values=unobserved-writes | FileCheck %s --check-prefixes=CHECK,OBSERVED

!t = tensor<f32>

// A value goes only if no branch needs it.
// CHECK-LABEL: @branches
// CHECK-NEXT: %0 = "tf.If"(%arg0, %arg1, %arg2)
// CHECK-SAME: is_stateless = true
// CHECK: @then(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<f32>
// CHECK-NEXT: return %arg0
func.func @branches(%p: tensor<i1>, %a: !t, %b: !t, %c: !t) -> !t {
  %0:2 = "tf.If"(%p, %a, %b, %c) {then_branch = @then, else_branch = @else, is_stateless = false} : (tensor<i1>, !t, !t, !t) -> (!t, !t)
  return %0#0 : !t
}
func.func private @then(%a: !t, %b: !t, %c: !t) -> (!t, !t) {
  %0 = "tf.Cosh"(%c) : (!t) -> !t
  return %a, %0 : !t, !t
}
func.func private @else(%a: !t, %b: !t, %c: !t) -> (!t, !t) {
  return %b, %c : !t, !t
}

// -----

!t = tensor<f32>

// The second value only feeds itself, and the third never changes.
// CHECK-LABEL: @loop
// CHECK-NEXT: %0:2 = "tf.While"(%arg0, %arg2)
// CHECK-NEXT: return %0#0, %arg2
// CHECK-NOT: Cosh
func.func @loop(%a: !t, %b: !t, %c: !t) -> (!t, !t) {
  %0:3 = "tf.While"(%a, %b, %c) {cond = @cond, body = @body, is_stateless = true} : (!t, !t, !t) -> (!t, !t, !t)
  return %0#0, %0#2 : !t, !t
}
func.func private @cond(%a: !t, %b: !t, %c: !t) -> tensor<i1> {
  %0 = "tf.Less"(%a, %c) : (!t, !t) -> tensor<i1>
  return %0 : tensor<i1>
}
func.func private @body(%a: !t, %b: !t, %c: !t) -> (!t, !t, !t) {
  %0 = "tf.Sinh"(%a) : (!t) -> !t
  %1 = "tf.Cosh"(%b) : (!t) -> !t
  return %0, %1, %c : !t, !t, !t
}

// -----

!t = tensor<f32>

// CHECK-LABEL: @region_loop
// CHECK-NEXT: %0 = "tf.WhileRegion"(%arg0)
// CHECK: "tf.Less"(%{{.*}}, %arg1)
func.func @region_loop(%a: !t, %c: !t) -> !t {
  %0:2 = "tf.WhileRegion"(%a, %c) ({
  ^bb0(%x: !t, %y: !t):
    %1 = "tf.Less"(%x, %y) : (!t, !t) -> tensor<i1>
    "tf.Yield"(%1) : (tensor<i1>) -> ()
  }, {
  ^bb0(%x: !t, %y: !t):
    %1 = "tf.Sinh"(%x) : (!t) -> !t
    "tf.Yield"(%1, %y) : (!t, !t) -> ()
  }) {is_stateless = true} : (!t, !t) -> (!t, !t)
  return %0#0 : !t
}

// -----

// CHECK-LABEL: @named_by_another_op
// CHECK: @mapped(%arg0: tensor<f32>, %arg1: tensor<f32>)
func.func @named_by_another_op() {
  "tf.InNoRegistry"() {f = @mapped} : () -> ()
  return
}
func.func private @mapped(%a: tensor<f32>, %b: tensor<f32>) {
  return
}

// -----

!t = tensor<f32>
!handle = tensor<!tf_type.resource<!t>>

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "seed", type = !t, value = dense<0.0> : !t} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "shown", type = !t, value = dense<0.0> : !t} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "mean", type = !t, value = dense<0.0> : !t} : () -> ()

  // CHECK-LABEL: @writes
  // ALL: "tf.AssignAddVariableOp"(%arg1
  // OBSERVED-NOT: (%arg1
  // CHECK: "tf.AssignAddVariableOp"(%arg2
  // CHECK: "tf.AssignAddVariableOp"(%arg3
  func.func @writes(%x: !t {tf_saved_model.index_path = [0]}, %seed: !handle {tf_saved_model.bound_input = @seed},
                    %shown: !handle {tf_saved_model.bound_input = @shown}, %mean: !handle {tf_saved_model.bound_input = @mean})
      attributes {tf_saved_model.exported_names = ["writes"]} {
    %one = "tf.Const"() {value = dense<1.0> : !t} : () -> !t
    "tf.AssignAddVariableOp"(%seed, %one) : (!handle, !t) -> ()
    "tf.AssignAddVariableOp"(%shown, %one) : (!handle, !t) -> ()
    "tf.AssignAddVariableOp"(%mean, %x) : (!handle, !t) -> ()
    return
  }
  func.func @reads(%shown: !handle {tf_saved_model.bound_input = @shown}) -> (!t {tf_saved_model.index_path = []})
      attributes {tf_saved_model.exported_names = ["reads"]} {
    %0 = "tf.ReadVariableOp"(%shown) : (!handle) -> !t
    return %0 : !t
  }
}
