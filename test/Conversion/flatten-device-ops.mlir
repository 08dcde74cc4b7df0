// RUN: tfx-opt %s -split-input-file -tfx-flatten-device-ops -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @nested
// CHECK-NEXT: %[[A:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: %[[B:.*]] = "tf.StatefulPartitionedCall"(%[[A]]){{.*}}f = @body
// CHECK-NEXT: return %[[B]]
func.func @nested(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf_device.cluster"() ({
    %1 = "tf_device.launch"() ({
      %2 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      tf_device.return %2 : tensor<f32>
    }) {device = "CPU"} : () -> tensor<f32>
    tf_device.return %1 : tensor<f32>
  }) : () -> tensor<f32>
  %3 = "tf_device.cluster_func"(%0) {func = @body} : (tensor<f32>) -> tensor<f32>
  return %3 : tensor<f32>
}
func.func private @body(tensor<f32>) -> tensor<f32>

// -----

func.func @parallel() {
  // expected-error @+1 {{'tf_device.parallel_execute' has no form as plain ops on one device}}
  "tf_device.parallel_execute"() ({
    tf_device.return
  }, {
    tf_device.return
  }) : () -> ()
  return
}

// -----

func.func @graph() {
  // expected-error @+1 {{run -tf-executor-to-functional-conversion first}}
  tf_executor.graph {
    tf_executor.fetch
  }
  return
}
