// RUN: tfx-opt %s --patterns=%S/Inputs/Roots.td -tfx-lower-to-back-end=name=roots | FileCheck %s

// CHECK:      %[[ROOT:.*]] = math.sqrt %arg0 : tensor<4xf32>
// CHECK-NEXT: return %[[ROOT]]
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.Sqrt"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
