// RUN: tfx-opt %s -tf-device-decompose-resource-ops=strict=true | FileCheck %s --implicit-check-not=_XlaSharding --implicit-check-not="tensor<*" --implicit-check-not="tensor<?"

!table = tensor<!tf_type.resource<tensor<8x4xf32>>>

// CHECK-LABEL: @shards_only_the_result
// CHECK: "tf.GatherV2"{{.*}} <{batch_dims = 0 : i64}> {_XlaSharding = "split"}
func.func @shards_only_the_result(%table: !table, %ids: tensor<2xi32>) -> tensor<2x4xf32> {
  %0 = "tf.ResourceGather"(%table, %ids) {_XlaSharding = "split"} : (!table, tensor<2xi32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// CHECK-LABEL: @scatters_without_shape_arithmetic
// CHECK-NEXT: "tf.ReadVariableOp"
// CHECK-NEXT: "tf.Const"
// CHECK-NEXT: "tf.ExpandDims"{{.*}} -> tensor<2x1xi32>
// CHECK-NEXT: "tf.TensorScatterAdd"{{.*}} -> tensor<8x4xf32>
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: return
func.func @scatters_without_shape_arithmetic(%table: !table, %ids: tensor<2xi32>, %rows: tensor<2x4xf32>) {
  "tf.ResourceScatterAdd"(%table, %ids, %rows) {_XlaSharding = "split"} : (!table, tensor<2xi32>, tensor<2x4xf32>) -> ()
  return
}
