// RUN: tfx-opt %s -tf-executor-to-functional-conversion | FileCheck %s --implicit-check-not=tf_executor
// CHECK: tf.PrintV2
// CHECK-NEXT: tf.Neg
func.func @negate(%x: tensor<f32>, %note: tensor<!tf_type.string>) -> tensor<f32> {
  %0 = tf_executor.graph {
    %printed = tf_executor.island wraps "tf.PrintV2"(%note) : (tensor<!tf_type.string>) -> ()
    %y, %done = tf_executor.island(%printed) wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %y : tensor<f32>
  }
  return %0 : tensor<f32>
}
