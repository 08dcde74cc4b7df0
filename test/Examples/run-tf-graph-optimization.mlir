// REQUIRES: tensorflow
// RUN: tfx-opt %s -run-tf-graph-optimization=graph-passes=grappler:constfold | FileCheck %s
// RUN: tfx-opt %s -run-tf-graph-optimization --graph-passes=grappler:constfold,grappler:pruning | FileCheck %s
// CHECK: dense<3.000000e+00>
// CHECK-NOT: tf.Sqrt
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %nine = "tf.Const"() {value = dense<9.0> : tensor<f32>} : () -> tensor<f32>
  %three = "tf.Sqrt"(%nine) : (tensor<f32>) -> tensor<f32>
  %0 = "tf.Sub"(%x, %three) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
