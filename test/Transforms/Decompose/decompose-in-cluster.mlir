// RUN: tfx-opt %s -tf-device-decompose-resource-ops-in-cluster | FileCheck %s

!handle = tensor<!tf_type.resource>

// CHECK-LABEL: @main
// CHECK-NEXT: "tf.AssignAddVariableOp"
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.ReadVariableOp"
// CHECK: "tf.CollectiveReduceV2"(%arg1, %arg1, %arg1, %arg1)
// CHECK: "tf.CollectiveReduceV2"(%arg1, %arg1, %arg1, %arg1, %arg0, %arg0)
func.func @main(%h: !handle, %x: tensor<i32>) {
  "tf.AssignAddVariableOp"(%h, %x) : (!handle, tensor<i32>) -> ()
  "tf_device.cluster"() ({
    "tf.AssignAddVariableOp"(%h, %x) : (!handle, tensor<i32>) -> ()
    "tf.Unknown"() <{f = @reached}> : () -> ()
    %0 = "tf.CollectiveReduceV2"(%x, %x, %x, %x, %h) {final_op = "Id", merge_op = "Add"} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, !handle) -> tensor<i32>
    %1 = "tf.CollectiveReduceV2"(%x, %x, %x, %x, %h, %h) {final_op = "Id", merge_op = "Add"} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, !handle, !handle) -> tensor<i32>
    tf_device.return
  }) : () -> ()
  return
}

// CHECK-LABEL: func private @reached
// CHECK-NEXT: "tf.ReadVariableOp"
func.func private @reached(%h: !handle, %x: tensor<i32>) {
  "tf.AssignAddVariableOp"(%h, %x) : (!handle, tensor<i32>) -> ()
  return
}

// CHECK-LABEL: func private @unreached
// CHECK-NEXT: "tf.AssignAddVariableOp"
func.func private @unreached(%h: !handle, %x: tensor<i32>) {
  "tf.AssignAddVariableOp"(%h, %x) : (!handle, tensor<i32>) -> ()
  return
}
