// RUN: tfx-opt %s -tf-tpu-identity-pruning | FileCheck %s
// CHECK: "tf_device.cluster"
// CHECK-NEXT: "tf.Identity"(%arg0) {_XlaSharding
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf_device.cluster"() ({
    %plain = "tf.Identity"(%x) : (tensor<f32>) -> tensor<f32>
    %sharded = "tf.Identity"(%plain) {_XlaSharding = ""} : (tensor<f32>) -> tensor<f32>
    tf_device.return %sharded : tensor<f32>
  }) : () -> tensor<f32>
  return %0 : tensor<f32>
}
