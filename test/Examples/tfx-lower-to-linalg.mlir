// RUN: tfx-opt %s -tfx-lower-to-linalg | FileCheck %s
// CHECK: linalg.generic
// CHECK-SAME: ins(%arg0, %arg1 :
// CHECK: arith.maxui
func.func @main(%x: tensor<2x3xui8>, %y: tensor<3xui8>) -> tensor<2x3xui8> {
  %0 = "tf.Maximum"(%x, %y) : (tensor<2x3xui8>, tensor<3xui8>) -> tensor<2x3xui8>
  return %0 : tensor<2x3xui8>
}
