// RUN: tfx-opt %s -tf-executor-graph-pruning | FileCheck %s --implicit-check-not=tf.Exp
// CHECK: tf.Neg
func.func @negate(%x: tensor<f32>) -> tensor<f32> {
  %0 = tf_executor.graph {
    %y, %y_done = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    %z, %z_done = tf_executor.island wraps "tf.Exp"(%y) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %y : tensor<f32>
  }
  return %0 : tensor<f32>
}
