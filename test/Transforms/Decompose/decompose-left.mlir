// RUN: tfx-opt %s -tf-device-decompose-resource-ops -verify-diagnostics -mlir-pass-statistics 2>&1 | FileCheck %s
// RUN: not tfx-opt %s -tf-device-decompose-resource-ops=strict=true 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: tfx-opt %s -tf-device-decompose-resource-ops=assume-unique-indices=true | FileCheck %s --check-prefix=ASSUME --implicit-check-not=unique_indices

// CHECK: (S) 1 decomposed
// CHECK: (S) 9 left
// STRICT: error: 'tf.ResourceSparseApplyAdagrad' is not decomposed
// ASSUME-NOT: SparseApply
// ASSUME-COUNT-5: "tf.TensorScatterUpdate"

!handle = tensor<!tf_type.resource<tensor<4xf32>>>
!bare = tensor<*x!tf_type.resource>

func.func @left(%h: !handle, %b: !bare, %lr: tensor<f32>, %grad: tensor<2xf32>, %ids: tensor<2xi32>, %n: tensor<i64>) {
  %unique:2 = "tf.Unique"(%ids) : (tensor<2xi32>) -> (tensor<?xi32>, tensor<2xi32>)
  %twice = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-warning @+1 {{its indices may repeat}}
  "tf.ResourceSparseApplyAdagrad"(%h, %h, %lr, %grad, %unique#1) : (!handle, !handle, tensor<f32>, tensor<2xf32>, tensor<2xi32>) -> ()
  // expected-warning @+1 {{its indices may repeat}}
  "tf.ResourceSparseApplyAdagrad"(%h, %h, %lr, %grad, %twice) {update_slots = false} : (!handle, !handle, tensor<f32>, tensor<2xf32>, tensor<2xi32>) -> ()
  "tf.ResourceSparseApplyAdagrad"(%h, %h, %lr, %grad, %ids) {tfx.unique_indices} : (!handle, !handle, tensor<f32>, tensor<2xf32>, tensor<2xi32>) -> ()
  %three = "tf.Const"() {value = dense<[0, 1, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  // expected-warning @+1 {{do not fit}}
  "tf.ResourceSparseApplyAdagrad"(%h, %h, %lr, %grad, %three) : (!handle, !handle, tensor<f32>, tensor<2xf32>, tensor<3xi32>) -> ()
  // expected-warning @+1 {{do not fit}}
  "tf.AssignAddVariableOp"(%h, %grad) : (!handle, tensor<2xf32>) -> ()
  // expected-warning @+1 {{differ in element type}}
  "tf.AssignAddVariableOp"(%h, %n) : (!handle, tensor<i64>) -> ()
  // expected-warning @+1 {{batch_dims is negative}}
  %0 = "tf.ResourceGather"(%h, %ids) {batch_dims = -1} : (!handle, tensor<2xi32>) -> tensor<2xf32>
  %state = "tf.VarHandleOp"() : () -> !bare
  // expected-warning @+1 {{no kernel takes its element type}}
  "tf.ResourceApplyAdagrad"(%state, %state, %n, %n) : (!bare, !bare, tensor<i64>, tensor<i64>) -> ()
  // expected-warning @+1 {{not known to be Philox}}
  "tf.RngSkip"(%state, %n, %n) : (!bare, tensor<i64>, tensor<i64>) -> ()
  // expected-warning @+1 {{nothing tells the element type}}
  %1 = "tf.VariableShape"(%b) : (!bare) -> tensor<?xi32>
  return
}
