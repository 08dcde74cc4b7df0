// RUN: tfx-opt %s -tfx-to-linalg-pipeline | mlir-opt | FileCheck %s
// CHECK: linalg.matmul ins(%arg0, %arg1 :
// CHECK: arith.maximumf
func.func @main(%x: tensor<1x4xf32>, %w: tensor<4x2xf32>) -> tensor<*xf32> {
  %0 = "tf.MatMul"(%x, %w) : (tensor<1x4xf32>, tensor<4x2xf32>) -> tensor<*xf32>
  %1 = "tf.Relu"(%0) : (tensor<*xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}
