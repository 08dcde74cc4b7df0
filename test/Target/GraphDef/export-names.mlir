// A name stays with its node or vanishes.
// RUN: tfx-opt %s -inline -mlir-print-debuginfo | tfx-translate -mlir-to-graphdef | grep -E '^  (name|op):' | FileCheck %s
// RUN: tfx-opt %s -inline | tfx-translate -mlir-to-graphdef | grep '^  name:' | FileCheck %s --check-prefix=LOST

// CHECK: name: "block/Tanh"
// CHECK: name: "Tanh"
// CHECK-NEXT: op: "Tanh"
// CHECK-NEXT: name: "Tanh.1"
// CHECK-NEXT: op: "Sin"
// CHECK-NEXT: name: "Cos.1"

// LOST: name: "input_0"
// LOST-NEXT: name: "Tanh.1"
// LOST-NEXT: name: "Tanh.2"
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Tanh"(%x) : (tensor<f32>) -> tensor<f32> loc("block/Tanh")
  %1 = "tf.Tanh"(%0) : (tensor<f32>) -> tensor<f32> loc("Tanh")
  %2 = "tf.LegacyCall"(%1) {f = @inner} : (tensor<f32>) -> tensor<f32> loc("call")
  return %2 : tensor<f32>
}
func.func private @inner(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32> loc("Tanh@inner")
  %1 = "tf.Cos"(%0) : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
