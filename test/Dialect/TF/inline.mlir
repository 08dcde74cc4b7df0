// RUN: tfx-opt %s -inline | FileCheck %s
// RUN: tfx-opt %s -tfx-inline-calls -symbol-dce | FileCheck %s
// RUN: tfx-opt %s -remove-dead-values | tfx-opt

!handle = tensor<!tf_type.resource>

// CHECK-LABEL: @devices_and_order
// CHECK-NEXT: "tf.AssignVariableOp"{{.*}}device = "caller"
// CHECK-NEXT: "tf.ReadVariableOp"{{.*}}device = "own"
// CHECK-NEXT: "tf.AssignAddVariableOp"
// CHECK-NEXT: return
func.func @devices_and_order(%h: !handle, %x: tensor<f32>) {
  %0 = "tf.StatefulPartitionedCall"(%h, %x) {f = @assign, config = "", config_proto = "", executor_type = "", device = "caller"} : (!handle, tensor<f32>) -> tensor<f32>
  "tf.AssignAddVariableOp"(%h, %0) : (!handle, tensor<f32>) -> ()
  return
}
func.func private @assign(%h: !handle, %x: tensor<f32>) -> tensor<f32> {
  "tf.AssignVariableOp"(%h, %x) : (!handle, tensor<f32>) -> ()
  %0 = "tf.ReadVariableOp"(%h) {device = "own"} : (!handle) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: @looser_types
// CHECK-NOT: Call
// CHECK: "tf.Cosh"
func.func @looser_types(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.LegacyCall"(%x) {f = @unranked} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Cosh"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @calls_that_stay
// CHECK-NEXT: f = @marked
// CHECK-NEXT: call @marked
// CHECK-NEXT: f = @recursive
// CHECK-NEXT: f = @seeded
// CHECK-NEXT: f = @seeded
func.func @calls_that_stay(%x: tensor<f32>, %shape: tensor<0xi32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %0 = "tf.PartitionedCall"(%x) {f = @marked} : (tensor<f32>) -> tensor<f32>
  %again = call @marked(%0) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.PartitionedCall"(%again) {f = @recursive} : (tensor<f32>) -> tensor<f32>
  %2 = "tf.LegacyCall"(%shape) {f = @seeded} : (tensor<0xi32>) -> tensor<f32>
  %3 = "tf.LegacyCall"(%shape) {f = @seeded} : (tensor<0xi32>) -> tensor<f32>
  return %1, %2, %3 : tensor<f32>, tensor<f32>, tensor<f32>
}
func.func private @marked(%x: tensor<f32>) -> tensor<f32> attributes {tf._noinline = true} {
  %0 = "tf.Cosh"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @recursive(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) {f = @recursive} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
// Two copies would give the same number twice.
func.func private @seeded(%shape: tensor<0xi32>) -> tensor<f32> {
  %0 = "tf.RandomUniform"(%shape) {seed = 1, seed2 = 2} : (tensor<0xi32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: @forgotten_return
// CHECK-NEXT: f = @unfinished
func.func @forgotten_return(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) {f = @unfinished} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @unfinished(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.InNoRegistry"(%x) : (tensor<f32>) -> tensor<f32>
}
