// RUN: tfx-opt %s -split-input-file -tf-promote-resources-to-args | FileCheck %s \
// RUN:   --implicit-check-not=tf_type.resource --implicit-check-not=VariableOp

!t = tensor<f32>
!h = tensor<!tf_type.resource<!t>>
!bare = tensor<*x!tf_type.resource>

// Handle arguments keep their places. Only what is written is returned.
// CHECK-LABEL: @signature(
// CHECK-SAME: %arg0: tensor<f32>, %arg1: tensor<i1>, %arg2: tensor<f32> {tf.aliasing_output = 1 : i64},
// CHECK-SAME: %arg3: tensor<f32> {tf.aliasing_output = 2 : i64, tf.resource_name = "v"}) -> (tensor<i1>, tensor<f32>, tensor<f32>)
// CHECK-SAME: {tf.entry_function = {control_outputs = "", inputs = "r:0,p,w,v", outputs = "y,w_new,v_new"}}
// CHECK-NEXT: %[[TRUE:.*]] = "tf.Const"() <{value = dense<true>
// CHECK-NEXT: return %[[TRUE]], %arg0, %arg0
func.func @signature(%r: !h {tf._output_shapes = [#tf_type.shape<>]}, %p: tensor<i1>, %w: !h) -> tensor<i1>
    attributes {tf.entry_function = {control_outputs = "update", inputs = "r:0,p,w", outputs = "y"}} {
  %first = "tf.VarHandleOp"() {shared_name = "v"} : () -> !h
  %second = "tf.VarHandleOp"() {shared_name = "v"} : () -> !h
  %unused = "tf.VarHandleOp"() {shared_name = "unused"} : () -> !h
  %0 = "tf.ReadVariableOp"(%r) : (!h) -> !t
  "tf.AssignVariableOp"(%first, %0) : (!h, !t) -> ()
  %1 = "tf.ReadVariableOp"(%second) : (!h) -> !t
  "tf.AssignVariableOp"(%w, %1) : (!h, !t) -> ()
  %2 = "tf.VarIsInitializedOp"(%w) : (!h) -> tensor<i1>
  return %2 : tensor<i1>
}

// New entries are names that nodes can have, and that are not taken.
// CHECK-LABEL: @entry_names(
// CHECK-SAME: inputs = "x:0,x_1,a_b", outputs = "a_b_new,a_b_new_1"
func.func @entry_names(%x: !t) -> !t attributes {tf.entry_function = {inputs = "x:0", outputs = "a_b_new"}} {
  %from = "tf.VarHandleOp"() {shared_name = "x"} : () -> !h
  %to = "tf.VarHandleOp"() {shared_name = "__a,b"} : () -> !h
  %0 = "tf.ReadVariableOp"(%from) : (!h) -> !t
  "tf.AssignVariableOp"(%to, %0) : (!h, !t) -> ()
  return %0 : !t
}

// CHECK-LABEL: @same_and_different(
// CHECK-SAME: %arg0: tensor<f32> {tf.aliasing_output = 2 : i64}, %arg1: tensor<f32>, %arg2: tensor<f32>,
// CHECK-SAME: {{.*}}tf.resource_name = "v"}, {{.*}}tf.resource_name = "other:v"})
// CHECK-NEXT: return %arg2, %arg4, %arg2, %arg2
func.func @same_and_different(%a: !h {tf._resource_arg_unique_id = 0}, %b: !h {tf._resource_arg_unique_id = 0}, %x: !t) -> (!t, !t) {
  "tf.AssignVariableOp"(%a, %x) : (!h, !t) -> ()
  %0 = "tf.ReadVariableOp"(%b) : (!h) -> !t
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !h
  %other = "tf.VarHandleOp"() {container = "other", shared_name = "v"} : () -> !h
  "tf.AssignVariableOp"(%v, %x) : (!h, !t) -> ()
  %1 = "tf.ReadVariableOp"(%other) : (!h) -> !t
  return %0, %1 : !t, !t
}

// Types come from a callee's reads, from an assignment, or from all that a variable holds.
// CHECK-LABEL: @types(%arg0: tensor<2x3xf32>, %arg1: tensor<4xi32> {{.*}}, %arg2: tensor<?xi32> {
func.func @types(%read: !bare, %assigned: !bare, %grows: !bare, %x: tensor<4xi32>) {
  "tf.StatefulPartitionedCall"(%read) {f = @reads} : (!bare) -> ()
  "tf.AssignVariableOp"(%assigned, %x) : (!bare, tensor<4xi32>) -> ()
  %0 = "tf.ReadVariableOp"(%grows) : (!bare) -> tensor<2xi32>
  "tf.AssignVariableOp"(%grows, %x) : (!bare, tensor<4xi32>) -> ()
  return
}
func.func private @reads(%h: !bare) {
  %0 = "tf.ReadVariableOp"(%h) : (!bare) -> tensor<2x?xf32>
  %1 = "tf.ReadVariableOp"(%h) : (!bare) -> tensor<?x3xf32>
  return
}

// The other branch passes on the value that the variable had.
// CHECK-LABEL: @one_branch(
// CHECK-NEXT: %[[NEW:.*]] = "tf.IfRegion"
// CHECK-NEXT: "tf.Yield"(%arg1)
// CHECK: "tf.Yield"(%arg2)
// CHECK: return %[[NEW]]
func.func @one_branch(%p: tensor<i1>, %x: !t, %h: !h) {
  "tf.IfRegion"(%p) ({
    "tf.AssignVariableOp"(%h, %x) : (!h, !t) -> ()
    "tf.Yield"() : () -> ()
  }, {
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i1>) -> ()
  return
}

// The condition runs in the body, where its write can be passed on.
// CHECK-LABEL: @condition_writes(
// CHECK: %[[LOOP:.*]]:2 = "tf.WhileRegion"
// CHECK: %[[COND:.*]]:2 = func.call @countdown(
// CHECK-NEXT: %[[GO:.*]] = "tf.ToBool"(%[[COND]]#0)
// CHECK-NEXT: "tf.IfRegion"(%[[GO]])
// CHECK-NEXT: func.call @idle(%[[COND]]#1)
// CHECK: return %[[LOOP]]#1
func.func @condition_writes(%h: !h) {
  %0 = "tf.While"(%h) {cond = @countdown, body = @idle, is_stateless = false} : (!h) -> !h
  return
}
func.func private @countdown(%h: !h) -> !t {
  %0 = "tf.ReadVariableOp"(%h) : (!h) -> !t
  %1 = "tf.Next"(%0) : (!t) -> !t
  "tf.AssignVariableOp"(%h, %1) : (!h, !t) -> ()
  return %1 : !t
}
func.func private @idle(%h: !h) -> !h { return %h : !h }

// One copy serves all variables of a type, and recursion stays a call.
// CHECK-LABEL: @shared(
// CHECK-COUNT-2: call @recursive(
// CHECK: func.func private @recursive(
// CHECK: call @recursive(
func.func @shared(%a: !h, %b: !h) {
  call @recursive(%a) : (!h) -> ()
  call @recursive(%b) : (!h) -> ()
  return
}
func.func private @recursive(%h: !h) {
  %0 = "tf.Next"() : () -> !t
  "tf.AssignVariableOp"(%h, %0) : (!h, !t) -> ()
  call @recursive(%h) : (!h) -> ()
  return
}

// A function changes in place, unless it is needed as it was or in a second form.
// CHECK-LABEL: @copies(
// CHECK-NEXT: call @move(%arg1, %arg2)
// CHECK-NEXT: call @move_pure_1(%arg1)
// CHECK-NEXT: "tf.If"{{.*}}else_branch = @plain_pure_0, {{.*}}then_branch = @names
// CHECK-NEXT: call @plain()
// CHECK: func.func @move(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<f32>
// CHECK: func.func private @move_pure_1(%arg0: tensor<f32>) -> tensor<f32>
// CHECK: func.func private @plain()
func.func @copies(%p: tensor<i1>, %a: !h, %b: !h) {
  call @move(%a, %b) : (!h, !h) -> ()
  call @move(%a, %a) : (!h, !h) -> ()
  "tf.If"(%p) {then_branch = @names, else_branch = @plain, is_stateless = false} : (tensor<i1>) -> ()
  call @plain() : () -> ()
  return
}
func.func @move(%from: !h, %to: !h) {
  %0 = "tf.ReadVariableOp"(%from) : (!h) -> !t
  "tf.AssignVariableOp"(%to, %0) : (!h, !t) -> ()
  return
}
func.func private @names() {
  %h = "tf.VarHandleOp"() {shared_name = "v"} : () -> !h
  %0 = "tf.ReadVariableOp"(%h) : (!h) -> !t
  return
}
func.func private @plain() { return }

// A variable that the function makes is no part of its signature.
// CHECK-LABEL: @local(%arg0: tensor<f32>) -> tensor<f32> {
// CHECK-NEXT: return %arg0
func.func @local(%x: !t) -> !t {
  %h = "tf.VarHandleOp"() {shared_name = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"} : () -> !h
  "tf.AssignVariableOp"(%h, %x) : (!h, !t) -> ()
  %0 = "tf.ReadVariableOp"(%h) : (!h) -> !t
  "tf.DestroyResourceOp"(%h) : (!h) -> ()
  return %0 : !t
}

// CHECK-LABEL: @other_reads(
// CHECK-NEXT: %[[SHAPE:.*]] = "tf.Shape"(%arg1)
// CHECK-NEXT: return %arg1, %arg0, %[[SHAPE]]
func.func @other_reads(%a: !h, %b: !bare) -> (tensor<?xi32>, !t, tensor<1xi32>) {
  "tf.DisableCopyOnRead"(%a) : (!h) -> ()
  %shape = "tf.VariableShape"(%b) : (!bare) -> tensor<1xi32>
  %0:2 = "tf._ReadVariablesOp"(%b, %a) : (!bare, !h) -> (tensor<?xi32>, !t)
  return %0#0, %0#1, %shape : tensor<?xi32>, !t, tensor<1xi32>
}

// -----

// A SavedModel stays one.
// CHECK-LABEL: @set(
// CHECK-SAME: {tf.aliasing_output = 0 : i64, tf.resource_name = "v", tf_saved_model.index_path = ["v"]})
// CHECK-SAME: -> (tensor<f32> {tf_saved_model.index_path = ["v_new"]})
!t = tensor<f32>
!h = tensor<!tf_type.resource<!t>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = !t, value = dense<1.0> : !t} : () -> ()
  func.func @set(%x: !t {tf_saved_model.index_path = [0]}, %v: !h {tf_saved_model.bound_input = @v})
      attributes {tf_saved_model.exported_names = ["set"]} {
    "tf.AssignVariableOp"(%v, %x) : (!h, !t) -> ()
    return
  }
}
