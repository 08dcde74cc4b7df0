// Folding does not undo the sharing.
// RUN: tfx-opt %s -tfx-share-weights -canonicalize | FileCheck %s

// CHECK: "tf.Const"
// CHECK-NOT: "tf.Const"
func.func @main() -> (tensor<2x8xf32>, tensor<?x8xf32>) {
  %0 = "tf.Const"() {value = dense<3.0> : tensor<2x8xf32>} : () -> tensor<2x8xf32>
  %1 = "tf.Const"() {value = dense<3.0> : tensor<2x8xf32>} : () -> tensor<?x8xf32>
  return %0, %1 : tensor<2x8xf32>, tensor<?x8xf32>
}
