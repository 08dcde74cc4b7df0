// RUN: tfx-opt %s -tfx-legalize=ops=Maximum,Minimum | FileCheck %s
// CHECK: "tf.Maximum"(%arg0
// CHECK: "tf.Minimum"
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.Relu6"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
