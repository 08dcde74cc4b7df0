// CHECK:      %[[NEGATED:.*]] = "toy.negate"(%arg1)
// CHECK-NEXT: %[[SUM:.*]] = "toy.add"(%arg0, %[[NEGATED]])
// CHECK-NEXT: return %[[SUM]]
func.func @main(%x: tensor<2x3xf32>, %y: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.Sub"(%x, %y) : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
