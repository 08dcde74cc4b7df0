// RUN: tfx-opt %s -tfx-share-weights | FileCheck %s
// CHECK: "tf.Const"
// CHECK-NOT: "tf.Const"
!weight = tensor<4x4xf32>
func.func @main() -> (!weight, !weight) {
  %0 = "tf.Const"() {value = dense<2.0> : !weight} : () -> !weight
  %1 = "tf.PartitionedCall"() {f = @layer} : () -> !weight
  return %0, %1 : !weight, !weight
}
func.func private @layer() -> !weight {
  %0 = "tf.Const"() {value = dense<2.0> : !weight} : () -> !weight
  return %0 : !weight
}
