// RUN: tfx-opt %s -tfx-flatten-device-ops | FileCheck %s --implicit-check-not=tf_device
// CHECK: tf.Neg
func.func @negate(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf_device.cluster"() ({
    %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_device.return %y : tensor<f32>
  }) : () -> tensor<f32>
  return %0 : tensor<f32>
}
