// RUN: tfx-opt %s -tfx-remove-unused-values | FileCheck %s
// CHECK: @layer(%arg0: tensor<f32>) -> tensor<f32>
// CHECK-NEXT: return
func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %0:2 = "tf.PartitionedCall"(%x, %y) {f = @layer} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %0#0 : tensor<f32>
}
func.func private @layer(%x: tensor<f32>, %y: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.Tanh"(%y) : (tensor<f32>) -> tensor<f32>
  return %x, %0 : tensor<f32>, tensor<f32>
}
