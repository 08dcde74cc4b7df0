// RUN: tfx-opt %s -tfx-set-input-shapes=shapes=x:8x3 | FileCheck %s
// CHECK: "tf.Const"() <{value = dense<[8, 3]> : tensor<2xi32>}>
func.func @main(%x: tensor<?x3xf32>) -> tensor<2xi32>
    attributes {tf.entry_function = {inputs = "x", outputs = "size"}} {
  %0 = "tf.Shape"(%x) : (tensor<?x3xf32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
