// RUN: tfx-opt %s -split-input-file -tf-device-decompose-resource-ops -verify-diagnostics | FileCheck %s
// RUN: tfx-opt %s -split-input-file -pass-pipeline='builtin.module(func.func(tf-device-decompose-resource-ops))' \
// RUN:   -verify-diagnostics | FileCheck %s

// Updates that meet through the loops, calls and datasets around their function.

!t = tensor<i32>
!handle = tensor<!tf_type.resource<!t>>

// CHECK-LABEL: @loops
// CHECK: body = @through_a_call, {{.*}}parallel_iterations = 1 :
// CHECK: body = @through_a_call, {{.*}}parallel_iterations = 1 :
// CHECK: body = @only_reads, {{.*}}parallel_iterations = 10 :
// CHECK: "tf.WhileRegion"{{.*}}parallel_iterations = 1 :
// CHECK-NOT: AssignAdd
func.func @loops(%i: !t, %h: !handle) {
  %a:2 = "tf.While"(%i, %h) {cond = @cond, body = @through_a_call, is_stateless = false, parallel_iterations = 10} : (!t, !handle) -> (!t, !handle)
  %b:2 = "tf.While"(%i, %h) {cond = @cond, body = @through_a_call, is_stateless = false, _lower_using_switch_merge = true} : (!t, !handle) -> (!t, !handle)
  %c:2 = "tf.While"(%i, %h) {cond = @cond, body = @only_reads, is_stateless = false, parallel_iterations = 10} : (!t, !handle) -> (!t, !handle)
  %d = "tf.WhileRegion"(%i) ({
  ^bb0(%n: !t):
    %go = "tf.Less"(%n, %i) : (!t, !t) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%n: !t):
    "tf.AssignAddVariableOp"(%h, %n) : (!handle, !t) -> ()
    "tf.Yield"(%n) : (!t) -> ()
  }) {is_stateless = false, parallel_iterations = 4} : (!t) -> !t
  return
}
func.func private @cond(%i: !t, %h: !handle) -> tensor<i1> {
  %go = "tf.Less"(%i, %i) : (!t, !t) -> tensor<i1>
  return %go : tensor<i1>
}
func.func private @only_reads(%i: !t, %h: !handle) -> (!t, !handle) {
  %n = "tf.ReadVariableOp"(%h) : (!handle) -> !t
  return %n, %h : !t, !handle
}
func.func private @through_a_call(%i: !t, %h: !handle) -> (!t, !handle) {
  "tf.StatefulPartitionedCall"(%i, %h) {f = @add} : (!t, !handle) -> ()
  return %i, %h : !t, !handle
}
func.func private @add(%i: !t, %h: !handle) {
  "tf.AssignAddVariableOp"(%h, %i) : (!handle, !t) -> ()
  return
}

// -----

!t = tensor<i64>
!handle = tensor<!tf_type.resource<!t>>
!data = tensor<!tf_type.variant>

// CHECK-LABEL: @datasets
func.func @datasets(%data: !data, %h: !handle, %calls: !t) -> (!data, !data) {
  %a = "tf.ParallelMapDatasetV2"(%data, %h, %calls) {f = @mapped_at_once, output_shapes = [#tf_type.shape<>], output_types = [i64]} : (!data, !handle, !t) -> !data
  %b = "tf.MapDataset"(%data, %h) {f = @mapped_in_turn, output_shapes = [#tf_type.shape<>], output_types = [i64]} : (!data, !handle) -> !data
  return %a, %b : !data, !data
}
func.func private @mapped_at_once(%i: !t, %h: !handle) -> !t {
  "tf.StatefulPartitionedCall"(%i, %h) {f = @add} : (!t, !handle) -> ()
  return %i : !t
}
// CHECK-LABEL: private @add
// CHECK-NEXT: "tf.AssignAddVariableOp"
func.func private @add(%i: !t, %h: !handle) {
  // expected-warning @+1 {{a parallel dataset or the like may run its function several times at once}}
  "tf.AssignAddVariableOp"(%h, %i) : (!handle, !t) -> ()
  return
}
// CHECK-LABEL: private @mapped_in_turn
// CHECK-NEXT: "tf.ReadVariableOp"
func.func private @mapped_in_turn(%i: !t, %h: !handle) -> !t {
  "tf.AssignAddVariableOp"(%h, %i) : (!handle, !t) -> ()
  return %i : !t
}

// -----

!t = tensor<f32>
!handle = tensor<!tf_type.resource<!t>>

// Only the calls that write one variable wait for each other.
// CHECK-LABEL: @calls
// CHECK: %[[FIRST:.*]] = tf_executor.island wraps
// CHECK-NEXT: tf_executor.island(%[[FIRST]]) wraps
// CHECK-NEXT: tf_executor.island wraps
func.func @calls(%h: !handle, %other: !handle, %rate: !handle) {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.StatefulPartitionedCall"(%h, %rate) {f = @add} : (!handle, !handle) -> ()
    %b = tf_executor.island wraps "tf.StatefulPartitionedCall"(%h, %rate) {f = @add} : (!handle, !handle) -> ()
    %c = tf_executor.island wraps "tf.StatefulPartitionedCall"(%other, %rate) {f = @add} : (!handle, !handle) -> ()
    tf_executor.fetch %a, %b, %c : !tf_executor.control, !tf_executor.control, !tf_executor.control
  }
  return
}
func.func private @add(%h: !handle, %rate: !handle) {
  %x = "tf.ReadVariableOp"(%rate) : (!handle) -> !t
  "tf.AssignAddVariableOp"(%h, %x) : (!handle, !t) -> ()
  return
}

// CHECK-LABEL: @call_in_parallel_iterations
func.func @call_in_parallel_iterations(%h: !handle, %x: !t) {
  tf_executor.graph {
    %inside:2 = tf_executor.Enter %h frame "loop" constant : !handle
    %step:2 = tf_executor.Enter %x frame "loop" : !t
    %a = tf_executor.island wraps "tf.StatefulPartitionedCall"(%inside#0, %step#0) {f = @subtract} : (!handle, !t) -> ()
    tf_executor.fetch
  }
  return
}
func.func private @subtract(%h: !handle, %x: !t) {
  // expected-warning @+1 {{set parallel_iterations to 1}}
  "tf.AssignSubVariableOp"(%h, %x) : (!handle, !t) -> ()
  return
}
