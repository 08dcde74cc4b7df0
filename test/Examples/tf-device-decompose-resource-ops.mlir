// RUN: tfx-opt %s -tf-device-decompose-resource-ops | FileCheck %s
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[STEP:.*]] = "tf.Mul"(%arg2, %arg1)
// CHECK: %[[NEW:.*]] = "tf.Sub"(%[[OLD]], %[[STEP]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
!handle = tensor<!tf_type.resource>
func.func @step(%var: !handle, %lr: tensor<f32>, %grad: tensor<4xf32>) {
  "tf.ResourceApplyGradientDescent"(%var, %lr, %grad) : (!handle, tensor<f32>, tensor<4xf32>) -> ()
  return
}
