// RUN: tfx-opt %s -split-input-file -tfx-lower-to-graph-ops -verify-diagnostics | FileCheck %s

!t = tensor<f32>

// The captured value goes round the loop, so the lists of the old results would be too short.
// CHECK-LABEL: @loop
// CHECK-NEXT: "tf.While"(%arg0, %arg1)
// CHECK-NOT: _shapes
// CHECK-SAME: {note = "kept"}
// CHECK-SAME: -> (tensor<f32>, tensor<f32>)
func.func @loop(%x: !t, %limit: !t) -> !t {
  %0 = "tf.WhileRegion"(%x) ({
  ^bb0(%a: !t):
    %go = "tf.Less"(%a, %limit) : (!t, !t) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: !t):
    %b = "tf.Exp"(%a) : (!t) -> !t
    "tf.Yield"(%b) : (!t) -> ()
  }) {is_stateless = true, note = "kept", _output_shapes = [#tf_type.shape<>], _xla_inferred_shapes = [#tf_type.shape<>]} : (!t) -> !t
  return %0 : !t
}

// CHECK-LABEL: @flag_of_a_region
// CHECK-NEXT: "tf.Case"{{.*}}is_stateless = false
func.func @flag_of_a_region(%i: tensor<i32>, %shape: tensor<0xi32>) -> !t {
  %0 = "tf.CaseRegion"(%i) ({
    %1 = "tf.RandomUniform"(%shape) : (tensor<0xi32>) -> !t
    "tf.Yield"(%1) : (!t) -> ()
  }) {is_stateless = true} : (tensor<i32>) -> !t
  return %0 : !t
}

// -----

!m = tensor<1x2xf32>

// CHECK-LABEL: @in_place
// CHECK: %[[COPY:.*]] = "tf.DeepCopy"(%cst)
// CHECK-NEXT: %[[ONCE:.*]] = "tf.InplaceAdd"(%[[COPY]],
// CHECK-NEXT: "tf.InplaceSub"(%[[ONCE]],
func.func @in_place(%i: tensor<1xi32>, %v: !m) -> !m {
  %w = arith.constant dense<1.0> : !m
  %0 = "tf.InplaceAdd"(%w, %i, %v) : (!m, tensor<1xi32>, !m) -> !m
  %1 = "tf.InplaceSub"(%0, %i, %v) : (!m, tensor<1xi32>, !m) -> !m
  return %1 : !m
}

// -----

func.func @launch() {
  // expected-error @+1 {{there is no function @missing with 0 arguments}}
  "tf_device.launch_func"() {device = "CPU", func = @missing} : () -> ()
  return
}
