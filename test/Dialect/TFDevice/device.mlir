// RUN: tfx-opt %s | tfx-opt | FileCheck %s
// RUN: tfx-opt %s -mlir-print-op-generic -mlir-print-debuginfo | tfx-opt | FileCheck %s
// RUN: tfx-opt %s -emit-bytecode | tfx-opt | FileCheck %s

// CHECK-LABEL: @every_op
func.func @every_op(%x: tensor<f32>) -> tensor<f32> {
  // CHECK: "tf_device.launch"() <{device = "CPU"}>
  // CHECK-NEXT: tf_device.return %arg0 : tensor<f32>
  %0 = "tf_device.launch"() ({ tf_device.return %x : tensor<f32> }) {device = "CPU"} : () -> tensor<*xf32>
  // CHECK: "tf_device.cluster"() ({
  "tf_device.cluster"() ({ tf_device.return }) : () -> ()
  // CHECK: "tf_device.launch_func"(%arg0) <{device = "CPU", func = @every_op}>
  %1 = "tf_device.launch_func"(%x) {device = "CPU", func = @every_op} : (tensor<f32>) -> tensor<f32>
  // CHECK: "tf_device.cluster_func"(%arg0) <{func = @every_op}>
  %2 = "tf_device.cluster_func"(%x) {func = @every_op} : (tensor<f32>) -> tensor<f32>
  // CHECK: "tf_device.parallel_execute"()
  %3 = "tf_device.parallel_execute"() ({ tf_device.return }, { tf_device.return %x : tensor<f32> }) : () -> tensor<f32>
  // Replicated inputs come before packed ones.
  // CHECK: :2 = tf_device.replicate([%arg0, %1] as %arg1: tensor<f32>, %2 as %arg2: tensor<f32>) {n = 2 : i32} {
  // CHECK-NEXT: tf_device.return %arg2
  %4:2 = tf_device.replicate(%2 as %same: tensor<f32>, [%x, %1] as %own: tensor<f32>) {n = 2 : i32} {
    tf_device.return %same : tensor<f32>
  }
  // CHECK: "tf_device.replicate"(%arg0)
  "tf_device.replicate"(%x) ({
  ^body(%looser: tensor<*xf32>):
    tf_device.return
  }) {n = 2 : i32, operandSegmentSizes = array<i32: 0, 1>} : (tensor<f32>) -> ()
  // CHECK: tf_device.remote_run "/job:a" @every_op(%arg0) : (tensor<f32>) -> tensor<f32>
  %5 = tf_device.remote_run "/job:a" @every_op(%x) : (tensor<f32>) -> tensor<f32>
  // CHECK: tf_device.send %arg0 "key" "/job:a" : tensor<f32>
  tf_device.send %x "key" "/job:a" : tensor<f32>
  // CHECK: tf_device.receive "key" "/job:a" : tensor<f32>
  %6 = tf_device.receive "key" "/job:a" : tensor<f32>
  return %6 : tensor<f32>
}
