// RUN: tfx-opt %s -tf-device-decompose-resource-ops -verify-diagnostics | FileCheck %s

// A decomposed update reads and then assigns, so two that run at once could lose one.

!t = tensor<f32>
!handle = tensor<!tf_type.resource<!t>>

// CHECK-LABEL: @gets_an_edge
// CHECK: %[[FIRST:.*]] = tf_executor.island {
// CHECK: tf_executor.island(%[[FIRST]]) {
// CHECK: "tf.Sub"
func.func @gets_an_edge(%h: !handle, %x: !t) {
  tf_executor.graph {
    %copy:2 = tf_executor.island wraps "tf.Identity"(%h) : (!handle) -> !handle
    %a = tf_executor.island wraps "tf.AssignAddVariableOp"(%h, %x) : (!handle, !t) -> ()
    %b = tf_executor.island wraps "tf.AssignSubVariableOp"(%copy#0, %x) : (!handle, !t) -> ()
    tf_executor.fetch %a, %b : !tf_executor.control, !tf_executor.control
  }
  return
}

// CHECK-LABEL: @waits_for_a_plain_assignment
// CHECK: %[[FIRST:.*]] = tf_executor.island wraps "tf.AssignVariableOp"
// CHECK: tf_executor.island(%[[FIRST]]) {
func.func @waits_for_a_plain_assignment(%h: !handle, %x: !t) {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.AssignVariableOp"(%h, %x) : (!handle, !t) -> ()
    %b = tf_executor.island wraps "tf.AssignAddVariableOp"(%h, %x) : (!handle, !t) -> ()
    tf_executor.fetch %a, %b : !tf_executor.control, !tf_executor.control
  }
  return
}

// CHECK-LABEL: @needs_no_edge
// CHECK: tf_executor.island {
// CHECK: tf_executor.island {
// CHECK: %[[GATE:.*]] = tf_executor.island(%{{.*}}) wraps "tf.NoOp"
// CHECK: tf_executor.island(%[[GATE]]) {
func.func @needs_no_edge(%h: !handle, %other: !handle, %x: !t) {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.AssignAddVariableOp"(%h, %x) : (!handle, !t) -> ()
    %b = tf_executor.island wraps "tf.AssignAddVariableOp"(%other, %x) : (!handle, !t) -> ()
    %gate = tf_executor.island(%a) wraps "tf.NoOp"() : () -> ()
    %c = tf_executor.island(%gate) wraps "tf.AssignAddVariableOp"(%h, %x) : (!handle, !t) -> ()
    tf_executor.fetch %b, %c : !tf_executor.control, !tf_executor.control
  }
  return
}

// A client may run either node alone, so an edge would change what it gets.
// CHECK-LABEL: @main
// CHECK-COUNT-2: island wraps "tf.AssignAddVariableOp"
func.func @main(%x: !t) {
  tf_executor.graph {
    %h:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "total"} : () -> !handle
    %same:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "total"} : () -> !handle
    // expected-warning @+1 {{join them with a control edge}}
    %a = tf_executor.island wraps "tf.AssignAddVariableOp"(%h#0, %x) : (!handle, !t) -> ()
    // expected-warning @+1 {{join them with a control edge}}
    %b = tf_executor.island wraps "tf.AssignAddVariableOp"(%same#0, %x) : (!handle, !t) -> ()
    tf_executor.fetch
  }
  return
}

// CHECK-LABEL: @in_two_branches
// CHECK-COUNT-2: tf_executor.island {
func.func @in_two_branches(%h: !handle, %x: !t, %p: tensor<i1>) {
  tf_executor.graph {
    %else, %then, %c = tf_executor.Switch %h, %p : !handle
    %a = tf_executor.island wraps "tf.AssignAddVariableOp"(%else, %x) : (!handle, !t) -> ()
    %b = tf_executor.island wraps "tf.AssignSubVariableOp"(%then, %x) : (!handle, !t) -> ()
    tf_executor.fetch
  }
  return
}

// CHECK-LABEL: @in_parallel_iterations
// CHECK: island wraps "tf.AssignAddVariableOp"
func.func @in_parallel_iterations(%h: !handle, %x: !t) {
  tf_executor.graph {
    %inside:2 = tf_executor.Enter %h frame "loop" constant : !handle
    %step:2 = tf_executor.Enter %x frame "loop" : !t
    // expected-warning @+1 {{set parallel_iterations to 1}}
    %a = tf_executor.island wraps "tf.AssignAddVariableOp"(%inside#0, %step#0) : (!handle, !t) -> ()
    tf_executor.fetch
  }
  return
}
