// RUN: tfx-opt %s -tfx-clean-up | FileCheck %s --implicit-check-not=private
// CHECK: %[[Y:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: return %[[Y]], %[[Y]]
func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.PartitionedCall"(%x) {f = @negate} : (tensor<f32>) -> tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}
func.func private @negate(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Identity"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Neg"(%0) : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
