// RUN: tfx-opt %s -tfx-fold-into-weights | FileCheck %s
// CHECK: %[[SCALED:.*]] = "tf.Mul"(%cst,
// CHECK-NEXT: %[[Y:.*]] = "tf.MatMul"(%arg0, %[[SCALED]])
// CHECK-NEXT: return %[[Y]]
func.func @main(%x: tensor<?x1xf32>) -> tensor<?x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0]]> : tensor<1x2xf32>} : () -> tensor<1x2xf32>
  %scale = "tf.Const"() {value = dense<[3.0, 4.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.MatMul"(%x, %w) : (tensor<?x1xf32>, tensor<1x2xf32>) -> tensor<?x2xf32>
  %1 = "tf.Mul"(%0, %scale) : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  return %1 : tensor<?x2xf32>
}
