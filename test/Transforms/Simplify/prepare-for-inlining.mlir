// RUN: tfx-opt %s -split-input-file -tfx-prepare-for-inlining | FileCheck %s

// Each site gets its own copy of all on the way to the seeded op, and of nothing else.
// CHECK-LABEL: @nested
// CHECK-NEXT: call @maybe(
// CHECK-NEXT: call @maybe_site_0(
// CHECK: func private @maybe(
// CHECK-NEXT: else_branch = @plain, {{.*}}then_branch = @seeded}
// CHECK: func private @maybe_site_0(
// CHECK-NEXT: else_branch = @plain, {{.*}}then_branch = @seeded_site_0}
func.func @nested(%p: tensor<i1>, %s: tensor<0xi32>) {
  %0 = call @maybe(%p, %s) : (tensor<i1>, tensor<0xi32>) -> tensor<f32>
  %1 = call @maybe(%p, %s) : (tensor<i1>, tensor<0xi32>) -> tensor<f32>
  return
}
func.func private @maybe(%p: tensor<i1>, %s: tensor<0xi32>) -> tensor<f32> {
  %0 = "tf.If"(%p, %s) {then_branch = @seeded, else_branch = @plain, is_stateless = false} : (tensor<i1>, tensor<0xi32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @seeded(%s: tensor<0xi32>) -> tensor<f32> {
  %0 = "tf.RandomUniform"(%s) {seed = 0, seed2 = 3} : (tensor<0xi32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @plain(%s: tensor<0xi32>) -> tensor<f32> {
  %0 = "tf.RandomUniform"(%s) {seed = 0, seed2 = 0} : (tensor<0xi32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// TensorFlow inlines neither a recursive function nor a marked one.
// CHECK-LABEL: @not_inlined
// CHECK-NOT: _site_
func.func @not_inlined(%s: tensor<0xi32>) {
  call @recursive(%s) : (tensor<0xi32>) -> ()
  call @recursive(%s) : (tensor<0xi32>) -> ()
  call @marked(%s) : (tensor<0xi32>) -> ()
  call @marked(%s) : (tensor<0xi32>) -> ()
  return
}
func.func private @recursive(%s: tensor<0xi32>) {
  %0 = "tf.RandomUniform"(%s) {seed = 1} : (tensor<0xi32>) -> tensor<f32>
  call @recursive(%s) : (tensor<0xi32>) -> ()
  return
}
func.func private @marked(%s: tensor<0xi32>) attributes {tf._noinline = true} {
  %0 = "tf.RandomUniform"(%s) {seed = 1} : (tensor<0xi32>) -> tensor<f32>
  return
}

// -----

// CHECK-LABEL: @gradients
// CHECK: @needed({{.*}}tf.gradient = @slope
// CHECK-NOT: tf.gradient
func.func @gradients(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.SymbolicGradient"(%x, %x) {f = @needed} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @needed(tensor<f32>) -> tensor<f32> attributes {tf.gradient = @slope}
func.func private @unneeded(tensor<f32>) -> tensor<f32> attributes {tf.gradient = @slope}
func.func private @slope(tensor<f32>, tensor<f32>) -> tensor<f32>
