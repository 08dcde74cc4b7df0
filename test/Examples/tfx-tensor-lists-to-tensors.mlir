// RUN: tfx-opt %s -tfx-tensor-lists-to-tensors | FileCheck %s --implicit-check-not=TensorList
// CHECK: %[[ROW:.*]] = "tf.GatherV2"(%arg0, %arg1,
// CHECK: return %[[ROW]]
!list = tensor<!tf_type.variant<tensor<2xf32>>>
func.func @main(%x: tensor<3x2xf32>, %index: tensor<i32>) -> tensor<2xf32> {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %list = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3x2xf32>, tensor<1xi32>) -> !list
  %0 = "tf.TensorListGetItem"(%list, %index, %shape) : (!list, tensor<i32>, tensor<1xi32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
