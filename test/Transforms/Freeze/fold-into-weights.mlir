// RUN: tfx-opt %s -tfx-fold-into-weights -tfx-clean-up -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s

!m = tensor<2x2xf32>
!v = tensor<2xf32>

// ((x w + 1) * [2, 4] - 3) / 2. Only the last name stays, since the values on the way change.
// CHECK-LABEL: @chain
// CHECK-DAG: dense<{{\[\[}}1.000000e+00, 4.000000e+00], [3.000000e+00, 8.000000e+00]]>
// CHECK-DAG: "tf.MatMul"{{.*}} loc("last/folded"
// CHECK-DAG: dense<[-5.000000e-01, 5.000000e-01]>
// CHECK: "tf.BiasAdd"{{.*}} loc("last")
// CHECK-NEXT: return
func.func @chain(%x: !m) -> !m {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : !m} : () -> !m
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %scale = "tf.Const"() {value = dense<[[2.0, 4.0]]> : tensor<1x2xf32>} : () -> tensor<1x2xf32>
  %three = "tf.Const"() {value = dense<3.0> : !v} : () -> !v
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.MatMul"(%x, %w) : (!m, !m) -> !m loc("product")
  %1 = "tf.AddV2"(%one, %0) : (tensor<f32>, !m) -> !m loc("first")
  %2 = "tf.Mul"(%scale, %1) : (tensor<1x2xf32>, !m) -> !m loc("second")
  %3 = "tf.Sub"(%2, %three) : (!m, !v) -> !m loc("third")
  %4 = "tf.RealDiv"(%3, %two) : (!m, tensor<f32>) -> !m loc("last")
  return %4 : !m
}

// A scale by rows, one that is fed, an infinite one, a division by zero, a value with another use,
// weights that are fed, and an op on another device.
// CHECK-LABEL: @stays
// CHECK-COUNT-3: "tf.Mul"
// CHECK: "tf.RealDiv"
// CHECK-COUNT-3: "tf.Mul"
// CHECK-NOT: folded
func.func @stays(%a: !m, %b: !m, %c: !m, %d: !m, %e: !m, %f: !m, %fed: !v) -> (!m, !m, !m, !m, !m, !m, !m, !m) {
  %w = "tf.Const"() {value = dense<[[1.0, -2.0], [3.0, 4.0]]> : !m} : () -> !m
  %rows = "tf.Const"() {value = dense<[[2.0], [4.0]]> : tensor<2x1xf32>} : () -> tensor<2x1xf32>
  %huge = "tf.Const"() {value = dense<[1.0, 0x7F800000]> : !v} : () -> !v
  %s = "tf.Const"() {value = dense<[0.0, 2.0]> : !v} : () -> !v
  %0 = "tf.MatMul"(%a, %w) : (!m, !m) -> !m
  %1 = "tf.Mul"(%0, %rows) : (!m, tensor<2x1xf32>) -> !m
  %2 = "tf.MatMul"(%b, %w) : (!m, !m) -> !m
  %3 = "tf.Mul"(%2, %fed) : (!m, !v) -> !m
  %4 = "tf.MatMul"(%c, %w) : (!m, !m) -> !m
  %5 = "tf.Mul"(%4, %huge) : (!m, !v) -> !m
  %6 = "tf.MatMul"(%d, %w) : (!m, !m) -> !m
  %7 = "tf.RealDiv"(%6, %s) : (!m, !v) -> !m
  %8 = "tf.MatMul"(%e, %w) : (!m, !m) -> !m
  %9 = "tf.Mul"(%8, %s) : (!m, !v) -> !m
  %10 = "tf.MatMul"(%a, %b) : (!m, !m) -> !m
  %11 = "tf.Mul"(%10, %s) : (!m, !v) -> !m
  %12 = "tf.MatMul"(%f, %w) : (!m, !m) -> !m
  %13 = "tf.Mul"(%12, %s) {device = "GPU"} : (!m, !v) -> !m
  return %1, %3, %5, %7, %8, %9, %11, %13 : !m, !m, !m, !m, !m, !m, !m, !m
}

// A scale passes what a pattern moves it past, and nothing else.
// CHECK-LABEL: @onTheWay
// CHECK: dense<{{\[\[}}2.000000e+00, 8.000000e+00], [6.000000e+00, 1.600000e+01]]>
// CHECK: "tf.MatMul"
// CHECK-NEXT: "tf.Reshape"
// CHECK-NEXT: "tf.MatMul"
// CHECK-NEXT: "tf.Relu"
// CHECK-NEXT: "tf.RealDiv"
// CHECK-NEXT: "tf.MatMul"
// CHECK-NEXT: "tf.StopGradient"
// CHECK-NEXT: "tf.RealDiv"
func.func @onTheWay(%a: !m, %b: !m, %c: !m) -> (tensor<1x2x2xf32>, !m, !m) {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : !m} : () -> !m
  %s = "tf.Const"() {value = dense<[0.5, 0.25]> : !v} : () -> !v
  %shape = "tf.Const"() {value = dense<[1, 2, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %0 = "tf.MatMul"(%a, %w) : (!m, !m) -> !m
  %1 = "tf.Reshape"(%0, %shape) : (!m, tensor<3xi32>) -> tensor<1x2x2xf32>
  %2 = "tf.RealDiv"(%1, %s) : (tensor<1x2x2xf32>, !v) -> tensor<1x2x2xf32>
  %3 = "tf.MatMul"(%b, %w) : (!m, !m) -> !m
  %4 = "tf.Relu"(%3) : (!m) -> !m
  %5 = "tf.RealDiv"(%4, %s) : (!m, !v) -> !m
  %6 = "tf.MatMul"(%c, %w) : (!m, !m) -> !m
  %7 = "tf.StopGradient"(%6) : (!m) -> !m
  %8 = "tf.RealDiv"(%7, %s) : (!m, !v) -> !m
  return %2, %5, %8 : tensor<1x2x2xf32>, !m, !m
}

// No pattern takes a scale into a transposed convolution in groups, so it is no layer.
// CHECK-LABEL: @grouped
// CHECK: "tf.Conv2DBackpropInput"
// CHECK-NEXT: "tf.RealDiv"
func.func @grouped(%x: tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32> {
  %sizes = "tf.Const"() {value = dense<[1, 1, 1, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %w = "tf.Const"() {value = dense<[[[[1.0, 2.0]]]]> : tensor<1x1x1x2xf32>} : () -> tensor<1x1x1x2xf32>
  %s = "tf.Const"() {value = dense<[0.5, 0.25]> : !v} : () -> !v
  %0 = "tf.Conv2DBackpropInput"(%sizes, %w, %x) {strides = [1, 1, 1, 1], padding = "VALID"}
    : (tensor<4xi32>, tensor<1x1x1x2xf32>, tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32>
  %1 = "tf.RealDiv"(%0, %s) : (tensor<1x1x1x2xf32>, !v) -> tensor<1x1x1x2xf32>
  return %1 : tensor<1x1x1x2xf32>
}

// Without epsilon, a variance of 0 is an infinite scale.
// CHECK-LABEL: @noVariance
// CHECK: "tf.FusedBatchNorm"
func.func @noVariance(%x: tensor<1x1x1x1xf32>) -> tensor<1x1x1x2xf32> {
  %w = "tf.Const"() {value = dense<[[[[1.0, -2.0]]]]> : tensor<1x1x1x2xf32>} : () -> tensor<1x1x1x2xf32>
  %s = "tf.Const"() {value = dense<[0.0, 2.0]> : !v} : () -> !v
  %0 = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x1x1x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32>
  %1:5 = "tf.FusedBatchNorm"(%0, %s, %s, %s, %s) {epsilon = 0.0 : f32, is_training = false} : (tensor<1x1x1x2xf32>, !v, !v, !v, !v) -> (tensor<1x1x1x2xf32>, !v, !v, !v, !v)
  return %1#0 : tensor<1x1x1x2xf32>
}

// A vector of ones would broadcast.
// CHECK-LABEL: @timesOne
// CHECK: "tf.Sigmoid"(%arg0)
// CHECK: "tf.Mul"(%arg1,
func.func @timesOne(%x: !m, %y: tensor<f32>) -> (!m, !v) {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %ones = "tf.Const"() {value = dense<1.0> : !v} : () -> !v
  %0 = "tf.Mul"(%one, %x) : (tensor<f32>, !m) -> !m
  %1 = "tf.Sigmoid"(%0) : (!m) -> !m
  %2 = "tf.Mul"(%y, %ones) : (tensor<f32>, !v) -> !v
  return %1, %2 : !m, !v
}
