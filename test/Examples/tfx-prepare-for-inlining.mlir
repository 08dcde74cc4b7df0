// RUN: tfx-opt %s -tfx-prepare-for-inlining | FileCheck %s
// CHECK: f = @draw}
// CHECK-NEXT: f = @draw_site_0}
func.func @main(%shape: tensor<1xi32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = "tf.LegacyCall"(%shape) {f = @draw} : (tensor<1xi32>) -> tensor<?xf32>
  %1 = "tf.LegacyCall"(%shape) {f = @draw} : (tensor<1xi32>) -> tensor<?xf32>
  return %0, %1 : tensor<?xf32>, tensor<?xf32>
}
func.func private @draw(%shape: tensor<1xi32>) -> tensor<?xf32> {
  %0 = "tf.RandomUniform"(%shape) {seed = 1, seed2 = 2} : (tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
