// RUN: tfx-opt %s -tfx-inline-calls | FileCheck %s
// CHECK: @main
// CHECK-NEXT: "tf.Tanh"(%arg0) {device = "/CPU:0"}
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) {f = @layer, device = "/CPU:0"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @layer(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
