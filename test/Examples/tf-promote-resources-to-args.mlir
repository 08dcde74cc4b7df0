// RUN: tfx-opt %s -tf-promote-resources-to-args | FileCheck %s
// CHECK: @main(%arg0: tensor<f32>, %arg1: tensor<f32> {tf.aliasing_output = 1 : i64, tf.resource_name = "total"})
!handle = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %total = "tf.VarHandleOp"() {shared_name = "total"} : () -> !handle
  %old = "tf.ReadVariableOp"(%total) : (!handle) -> tensor<f32>
  %new = "tf.AddV2"(%old, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%total, %new) : (!handle, tensor<f32>) -> ()
  return %old : tensor<f32>
}
