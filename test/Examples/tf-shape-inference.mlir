// RUN: tfx-opt %s -tf-shape-inference | FileCheck %s
// CHECK: "tf.Reshape"({{.*}}) : (tensor<?x4x3xf32>, tensor<2xi32>) -> tensor<?x12xf32>
func.func @main(%x: tensor<?x4x3xf32>) -> tensor<*xf32> {
  %rows = "tf.Const"() {value = dense<[-1, 12]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Relu"(%x) : (tensor<?x4x3xf32>) -> tensor<*xf32>
  %1 = "tf.Reshape"(%0, %rows) : (tensor<*xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}
