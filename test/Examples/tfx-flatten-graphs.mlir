// RUN: tfx-opt %s -tfx-flatten-graphs | FileCheck %s
// CHECK: "tf.Neg"
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: "tf.CheckNumerics"
// CHECK-NEXT: tf_executor.fetch
// CHECK: "tf.Abs"
func.func @serve(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0:2 = tf_executor.graph {
    %plain, %c0 = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    %finite, %c1 = tf_executor.island wraps "tf.CheckNumerics"(%plain) {message = ""} : (tensor<f32>) -> tensor<f32>
    %checked, %c2 = tf_executor.island wraps "tf.Abs"(%finite) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %plain, %checked : tensor<f32>, tensor<f32>
  }
  return %0#0, %0#1 : tensor<f32>, tensor<f32>
}
