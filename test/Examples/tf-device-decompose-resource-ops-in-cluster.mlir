// RUN: tfx-opt %s -tf-device-decompose-resource-ops-in-cluster | FileCheck %s
// CHECK: "tf.AssignAddVariableOp"
// CHECK: "tf_device.cluster"
// CHECK: "tf.AddV2"
!handle = tensor<!tf_type.resource>
func.func @count(%var: !handle, %one: tensor<i64>) {
  "tf.AssignAddVariableOp"(%var, %one) : (!handle, tensor<i64>) -> ()
  "tf_device.cluster"() ({
    "tf.AssignAddVariableOp"(%var, %one) : (!handle, tensor<i64>) -> ()
    tf_device.return
  }) : () -> ()
  return
}
