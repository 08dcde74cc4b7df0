// RUN: tfx-opt %s -tfx-verify-no-hidden-state | FileCheck %s
// CHECK: "tf.CheckNumerics"
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.CheckNumerics"(%x) {message = "x"} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
