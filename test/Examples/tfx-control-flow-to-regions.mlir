// RUN: tfx-opt %s -tfx-control-flow-to-regions | FileCheck %s
// CHECK: "tf.IfRegion"(%arg0)
// CHECK-NEXT: "tf.LegacyCall"(%arg1) <{f = @same}>
func.func @main(%test: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.If"(%test, %x) {then_branch = @same, else_branch = @same, is_stateless = true}
      : (tensor<i1>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @same(%x: tensor<2xf32>) -> tensor<2xf32> {
  return %x : tensor<2xf32>
}
