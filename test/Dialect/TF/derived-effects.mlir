// MLIR's passes go by what the functions do, not by what the file says of them.
// RUN: tfx-opt %s -cse -canonicalize | FileCheck %s
// RUN: tfx-opt %s -inline -cse | FileCheck %s
// RUN: tfx-opt %s -pass-pipeline='builtin.module(func.func(cse,canonicalize))' | FileCheck %s

// To register the dialects is enough for that.
// RUN: cse-with-dialects < %s | FileCheck %s --check-prefix=PLAIN
// PLAIN-COUNT-2: "tf.Case"
// PLAIN: @unused_check
// PLAIN-NEXT: "tf.If"

!t = tensor<f32>
!p = tensor<i1>

// CHECK-LABEL: @two_draws
// CHECK-COUNT-2: "tf.Case"{{.*}}is_stateless = false
func.func @two_draws(%i: tensor<i32>, %p: !p) -> (!t, !t) {
  %0 = "tf.Case"(%i, %p) {branches = [@zero, @sometimes_noise], is_stateless = true} : (tensor<i32>, !p) -> !t
  %1 = "tf.Case"(%i, %p) {branches = [@zero, @sometimes_noise], is_stateless = true} : (tensor<i32>, !p) -> !t
  return %0, %1 : !t, !t
}

// CHECK-LABEL: @unused_check
// CHECK-NEXT: "tf.If"
func.func @unused_check(%p: !p) {
  %0 = "tf.If"(%p, %p) {then_branch = @check, else_branch = @zero, is_stateless = true} : (!p, !p) -> !t
  return
}

// CHECK-LABEL: @really_stateless
// CHECK-NEXT: %[[Y:.*]] = "tf.If"{{.*}}is_stateless = true
// CHECK-NEXT: return %[[Y]], %[[Y]]
func.func @really_stateless(%p: !p) -> (!t, !t) {
  %0 = "tf.If"(%p, %p) {then_branch = @zero, else_branch = @zero, is_stateless = true} : (!p, !p) -> !t
  %1 = "tf.If"(%p, %p) {then_branch = @zero, else_branch = @zero, is_stateless = true} : (!p, !p) -> !t
  return %0, %1 : !t, !t
}

// Only as a function's node does the Assert run without an edge.
// CHECK-LABEL: @calls_a_defun
// CHECK-NEXT: f = @defun
func.func @calls_a_defun(%p: !p) -> !p {
  %0 = "tf.LegacyCall"(%p) {f = @defun} : (!p) -> !p
  return %0 : !p
}
func.func private @defun(%p: !p) -> !p {
  %0 = tf_executor.graph {
    %done = tf_executor.island wraps "tf.Assert"(%p, %p) : (!p, !p) -> ()
    tf_executor.fetch %p : !p
  }
  return %0 : !p
}

// CHECK-LABEL: func private @differentiated
// CHECK-NEXT: f = @has_own_gradient
func.func @gradient(%x: !t) -> !t {
  %0 = "tf.SymbolicGradient"(%x, %x) {f = @differentiated} : (!t, !t) -> !t
  return %0 : !t
}
func.func private @differentiated(%x: !t) -> !t {
  %0 = "tf.LegacyCall"(%x) {f = @has_own_gradient} : (!t) -> !t
  return %0 : !t
}
func.func private @has_own_gradient(%x: !t) -> !t attributes {tf.gradient = @pass_through} {
  %0 = "tf.Round"(%x) : (!t) -> !t
  return %0 : !t
}
func.func private @pass_through(%x: !t, %dy: !t) -> !t {
  return %dy : !t
}

func.func private @zero(%p: !p) -> !t {
  %0 = "tf.Const"() {value = dense<0.0> : !t} : () -> !t
  return %0 : !t
}
func.func private @sometimes_noise(%p: !p) -> !t {
  %0 = "tf.If"(%p, %p) {then_branch = @noise, else_branch = @zero, is_stateless = true} : (!p, !p) -> !t
  return %0 : !t
}
func.func private @noise(%p: !p) -> !t {
  %shape = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %0 = "tf.RandomUniform"(%shape) : (tensor<0xi32>) -> !t
  return %0 : !t
}
func.func private @check(%p: !p) -> !t {
  "tf.Assert"(%p, %p) : (!p, !p) -> ()
  %0 = "tf.Cast"(%p) : (!p) -> !t
  return %0 : !t
}
