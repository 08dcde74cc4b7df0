// RUN: tfx-opt %s -tfx-merge-equal-ops | FileCheck %s
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%[[OLD]], %[[OLD]])
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: %[[NEW:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: return %[[SUM]], %[[NEW]]
!t = tensor<f32>
!handle = tensor<!tf_type.resource<!t>>
func.func @main(%v: !handle) -> (!t, !t) {
  %0 = "tf.ReadVariableOp"(%v) : (!handle) -> !t
  %1 = "tf.ReadVariableOp"(%v) : (!handle) -> !t
  %2 = "tf.AddV2"(%0, %1) : (!t, !t) -> !t
  "tf.AssignVariableOp"(%v, %2) : (!handle, !t) -> ()
  %3 = "tf.AddV2"(%0, %1) : (!t, !t) -> !t
  %4 = "tf.ReadVariableOp"(%v) : (!handle) -> !t
  return %3, %4 : !t, !t
}
