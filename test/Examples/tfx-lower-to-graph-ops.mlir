// RUN: tfx-opt %s -tfx-lower-to-graph-ops | FileCheck %s
// CHECK: "tf.If"(%arg0, %arg1)
// CHECK-COUNT-2: func.func private
func.func @main(%p: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.IfRegion"(%p) ({
    %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    "tf.Yield"(%y) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return %0 : tensor<f32>
}
