// RUN: tfx-opt %s -tfx-flatten-graphs -o %t && FileCheck %s < %t
// RUN: tfx-opt %t -tfx-flatten-graphs | diff - %t

!p = tensor<i1>
!handle = tensor<!tf_type.resource>

// CHECK-LABEL: @all_outputs_wait
// CHECK-NOT: tf_executor
func.func @all_outputs_wait(%p: !p) -> (!p, !p) {
  %0:2 = tf_executor.graph {
    %ok = tf_executor.island wraps "tf.Assert"(%p, %p) : (!p, !p) -> ()
    %a, %c0 = tf_executor.island(%ok) wraps "tf.Identity"(%p) : (!p) -> !p
    %b, %c1 = tf_executor.island wraps "tf.LogicalNot"(%a) : (!p) -> !p
    tf_executor.fetch %a, %b : !p, !p
  }
  return %0#0, %0#1 : !p, !p
}

// A control fetch without a name is part of every call.
// CHECK-LABEL: @function_with_a_write
// CHECK-NOT: tf_executor
func.func @function_with_a_write(%h: !handle, %p: !p) -> (!p, !p) {
  %0:2 = tf_executor.graph {
    %old, %c0 = tf_executor.island wraps "tf.ReadVariableOp"(%h) : (!handle) -> !p
    %done = tf_executor.island wraps "tf.AssignVariableOp"(%h, %p) : (!handle, !p) -> ()
    tf_executor.fetch %old, %p, %done : !p, !p, !tf_executor.control
  }
  return %0#0, %0#1 : !p, !p
}

// CHECK-LABEL: @call_that_only_reads
// CHECK-NOT: tf_executor
func.func @call_that_only_reads(%h: !handle, %p: !p) -> (!p, !p) {
  %0:2 = tf_executor.graph {
    %a, %c0 = tf_executor.island wraps "tf.StatefulPartitionedCall"(%h) {f = @read} : (!handle) -> !p
    tf_executor.fetch %a, %p : !p, !p
  }
  return %0#0, %0#1 : !p, !p
}
func.func private @read(%h: !handle) -> !p {
  %0 = "tf.ReadVariableOp"(%h) : (!handle) -> !p
  return %0 : !p
}

// CHECK-LABEL: @training_op_beside_an_output
// CHECK-NEXT: %[[NEW:.*]] = "tf.LogicalNot"
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK: return %[[NEW]]
func.func @training_op_beside_an_output(%h: !handle, %p: !p) -> !p
    attributes {tf.entry_function = {control_outputs = "train"}} {
  %0 = tf_executor.graph {
    %new, %c0 = tf_executor.island wraps "tf.LogicalNot"(%p) : (!p) -> !p
    %train = tf_executor.island(%c0) wraps "tf.AssignVariableOp"(%h, %new) : (!handle, !p) -> ()
    tf_executor.fetch %new, %train : !p, !tf_executor.control
  }
  return %0 : !p
}

// CHECK-LABEL: @both_ends_of_a_queue
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: island wraps "tf.QueueDequeueV2"
// CHECK-NEXT: island wraps "tf.QueueEnqueueV2"
func.func private @both_ends_of_a_queue(%q: !handle, %p: !p) -> !p {
  %0 = tf_executor.graph {
    %out, %c0 = tf_executor.island wraps "tf.QueueDequeueV2"(%q) : (!handle) -> !p
    %in = tf_executor.island wraps "tf.QueueEnqueueV2"(%q, %p) : (!handle, !p) -> ()
    tf_executor.fetch %out, %in : !p, !tf_executor.control
  }
  return %0 : !p
}
