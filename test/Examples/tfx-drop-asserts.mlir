// RUN: tfx-opt %s -tfx-drop-asserts | FileCheck %s
// CHECK: func.func
// CHECK-NEXT: "tf.NoOp"
// CHECK-NEXT: %[[Y:.*]] = "tf.Identity"(%arg1)
// CHECK-NEXT: return %[[Y]]
func.func @main(%holds: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  "tf.Assert"(%holds, %x) : (tensor<i1>, tensor<2xf32>) -> ()
  %y = "tf.CheckNumerics"(%x) {message = "x"} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
