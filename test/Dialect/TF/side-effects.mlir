// RUN: tfx-opt %s -cse -canonicalize -symbol-dce | FileCheck %s
// RUN: tfx-opt %s -pass-pipeline='builtin.module(inline,cse,canonicalize,symbol-dce)' | FileCheck %s

!handle = tensor<!tf_type.resource>

// CHECK-LABEL: @reads_merge_only_between_writes
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: "tf.AssignAddVariableOp"(%arg0, %[[OLD]])
// CHECK-NEXT: %[[NEW:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: "tf.Unknown"
// CHECK-NEXT: %[[LAST:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: return %[[OLD]], %[[NEW]], %[[LAST]]
func.func @reads_merge_only_between_writes(%h: !handle) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %0 = "tf.ReadVariableOp"(%h) : (!handle) -> tensor<f32>
  %1 = "tf.ReadVariableOp"(%h) : (!handle) -> tensor<f32>
  %unused = "tf.Neg"(%1) : (tensor<f32>) -> tensor<f32>
  "tf.AssignAddVariableOp"(%h, %1) : (!handle, tensor<f32>) -> ()
  %2 = "tf.ReadVariableOp"(%h) : (!handle) -> tensor<f32>
  "tf.Unknown"() : () -> ()
  %3 = "tf.ReadVariableOp"(%h) : (!handle) -> tensor<f32>
  return %0, %2, %3 : tensor<f32>, tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @a_reference_is_memory
// CHECK-COUNT-2: "tf.Identity"
func.func @a_reference_is_memory(%r: tensor<!tf_type.f32ref>) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.Identity"(%r) : (tensor<!tf_type.f32ref>) -> tensor<f32>
  %1 = "tf.AssignAdd"(%r, %0) : (tensor<!tf_type.f32ref>, tensor<f32>) -> tensor<!tf_type.f32ref>
  %2 = "tf.Identity"(%r) : (tensor<!tf_type.f32ref>) -> tensor<f32>
  return %0, %2 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @constants_stay_where_they_are
// CHECK-NEXT: "tf.Const"{{.*}}"CPU"
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.Const"{{.*}}"TPU"
func.func @constants_stay_where_they_are() -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.Const"() {device = "CPU", value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %1 = "tf_device.cluster"() ({
    %2 = "tf.Const"() {device = "TPU", value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
    tf_device.return %2 : tensor<f32>
  }) : () -> tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @islands_keep_their_op
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: wraps "tf.NoOp"
func.func @islands_keep_their_op() {
  "tf.NoOp"() : () -> ()
  tf_executor.graph {
    %0 = tf_executor.island wraps "tf.NoOp"() : () -> ()
  }
  return
}

// CHECK-LABEL: @functions_in_use_survive
func.func @functions_in_use_survive(%d: tensor<!tf_type.variant>) {
  "tfl.call_once"() <{session_init_function = "initializer"}> : () -> ()
  %0 = "tf.MapDataset"(%d) <{f = @mapped, output_shapes = [#tf_type.shape<>], output_types = [f32]}>
      : (tensor<!tf_type.variant>) -> tensor<!tf_type.variant>
  "tf.Unknown"() <{f = [#tf_type.func<@hidden, {}>]}> : () -> ()
  return
}
// CHECK: func private @initializer
// CHECK: func private @mapped
// CHECK: func private @hidden
// CHECK-NOT: @unused
func.func private @initializer()
func.func private @mapped()
func.func private @hidden()
func.func private @unused()
