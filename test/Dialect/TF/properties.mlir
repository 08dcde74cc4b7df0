// RUN: tfx-opt %s | tfx-opt | FileCheck %s
// RUN: tfx-opt %s -mlir-print-op-generic -mlir-print-debuginfo | tfx-opt | FileCheck %s
// RUN: tfx-opt %s -emit-bytecode | tfx-opt | FileCheck %s

// No attribute is lost, and `<{...}>` holds only what TensorFlow holds there.
!handle = tensor<!tf_type.resource>
func.func @main(%x: tensor<f32>, %i: tensor<1xi32>) {
  // CHECK: "tf.VarHandleOp"() <{shared_name = "v"}> {debug_name = "v/"}
  %h = "tf.VarHandleOp"() <{debug_name = "v/", shared_name = "v"}> : () -> !handle
  // CHECK: "tf.Cast"(%arg0) <{Truncate = true}> {other}
  %0 = "tf.Cast"(%x) <{other}> {Truncate = true} : (tensor<f32>) -> tensor<f16>
  // CHECK: "tf.AddV2"(%arg0, %arg0) {a = 1 : i64, b}
  %1 = "tf.AddV2"(%x, %x) <{a = 1}> {b} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  // CHECK: "tf.ResourceCountUpTo"(%{{.*}}) {limit = 3 : i64}
  %2 = "tf.ResourceCountUpTo"(%h) <{limit = 3}> : (!handle) -> tensor<i32>
  // CHECK: "tf.Unknown"() <{a}> {b}
  "tf.Unknown"() <{a}> {b} : () -> ()
  // CHECK: "tfl.call_once"() <{session_init_function = "init"}> {extra}
  "tfl.call_once"() <{extra}> {session_init_function = "init"} : () -> ()
  return
}
func.func private @init()
