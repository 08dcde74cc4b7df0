// RUN: tfx-opt %s -split-input-file -tfx-pure-function-pipeline -verify-diagnostics | FileCheck %s

// The counter goes through the branch. A random op that nothing uses needs none.
// CHECK-LABEL: func.func @main
// CHECK-SAME: %arg1: tensor<i64> {tf.aliasing_output = 1 : i64, tf.resource_name = "random_counter_0"})
// CHECK-NOT: "tf.Random
// CHECK: "tf.StatelessRandomNormalV2"
func.func @main(%p: tensor<i1>) -> tensor<2xf32> {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %unused = "tf.RandomUniform"(%shape) : (tensor<1xi32>) -> tensor<2xf32>
  %y = "tf.If"(%p) {then_branch = @noise, else_branch = @zeros, is_stateless = false} : (tensor<i1>) -> tensor<2xf32>
  %checked = "tf.CheckNumerics"(%y) {message = "y"} : (tensor<2xf32>) -> tensor<2xf32>
  return %checked : tensor<2xf32>
}
func.func private @noise() -> tensor<2xf32> {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %noise = "tf.RandomStandardNormal"(%shape) : (tensor<1xi32>) -> tensor<2xf32>
  return %noise : tensor<2xf32>
}
func.func private @zeros() -> tensor<2xf32> {
  %zeros = "tf.Const"() {value = dense<0.0> : tensor<2xf32>} : () -> tensor<2xf32>
  return %zeros : tensor<2xf32>
}

// -----

!text = tensor<!tf_type.string>
!any = tensor<*xf32>
!ids = tensor<*xi64>
func.func @main(%path: !text, %x: !any, %classes: tensor<1x1xi64>) -> (tensor<f64>, !text, !ids, !any, !any) {
  // expected-error @+1 {{the result of 'tf.Timestamp' depends on hidden state}}
  %time = "tf.Timestamp"() : () -> tensor<f64>
  // expected-error @+1 {{'tf.ReadFile' depends on hidden state}}
  %file = "tf.ReadFile"(%path) : (!text) -> !text
  // expected-error @+1 {{'tf.UniformCandidateSampler' depends on hidden state}}
  %sampled:3 = "tf.UniformCandidateSampler"(%classes) {num_true = 1, num_sampled = 1, unique = false, range_max = 5} : (tensor<1x1xi64>) -> (!ids, !any, !any)
  // expected-error @+1 {{'tf.FractionalMaxPool' depends on hidden state}}
  %random:3 = "tf.FractionalMaxPool"(%x) {pooling_ratio = [1.0 : f32, 1.5 : f32, 1.5 : f32, 1.0 : f32]} : (!any) -> (!any, !ids, !ids)
  %fixed:3 = "tf.FractionalMaxPool"(%x) {deterministic = true, seed = 1, pooling_ratio = [1.0 : f32, 1.5 : f32, 1.5 : f32, 1.0 : f32]} : (!any) -> (!any, !ids, !ids)
  return %time, %file, %sampled#0, %random#0, %fixed#0 : tensor<f64>, !text, !ids, !any, !any
}
