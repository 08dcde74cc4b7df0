// RUN: tfx-opt %s --patterns=%S/Inputs/Same.td -tfx-infer-shapes-by-patterns | FileCheck %s
// CHECK: "tf.GuaranteeConst"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
func.func @main(%x: tensor<4xf32>) -> tensor<*xf32> {
  %y = "tf.GuaranteeConst"(%x) : (tensor<4xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
