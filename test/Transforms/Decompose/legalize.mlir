// DEFINE: %{with} =
// DEFINE: %{run} = tfx-opt %s -tfx-legalize="%{with}" 2>%t.err
// DEFINE: %{ops} = %{run} | grep -oE '"tf\.\w+"' | grep -v Const | tr -d '"' | xargs echo ops: | FileCheck %s --match-full-lines

// Opt-in patterns apply, and an allowed op stays although it has a pattern.
// REDEFINE: %{with} = ops=Maximum,tf.Minimum,Softplus,Atan,FusedBatchNormV3 strict=true
// RUN: %{ops} --check-prefix=SOME
// SOME: ops: tf.Maximum tf.Minimum tf.Softplus tf.Atan tf.Atan tf.FusedBatchNormV3

// A pattern that leads to no allowed ops leaves no trace.
// REDEFINE: %{with} = ops=Maximum,AddV2,Exp,Neg,Abs
// RUN: %{run} > %t.out && tfx-opt %s | diff - %t.out
// RUN: FileCheck %s --input-file %t.err --check-prefix=LEFT --implicit-check-not=warning:

// REDEFINE: %{with} = without=Softplus
// RUN: %{ops} --check-prefix=WITHOUT
// WITHOUT: ops: tf.Relu6 tf.Maximum tf.Abs tf.Neg tf.Exp tf.Log1p tf.AddV2 tf.Atan tf.Atan tf.FusedBatchNormV3

// REDEFINE: %{with} = without=Softplus skip=activations,tails strict=true
// RUN: not %{run} && grep "error: 'tf.Softplus' is not allowed, and 1 is left" %t.err
// REDEFINE: %{with} = target=nowhere
// RUN: not %{run} && grep "there is no target 'nowhere'" %t.err
// RUN: not tfx-opt %s -tfx-legalize 2>&1 | grep 'needs ops='

!t = tensor<1x1x1x4xf32>
!v = tensor<4xf32>
func.func @main(%x: !t, %v: !v) -> !t {
  // LEFT: :[[#@LINE+1]]:8: warning: 'tf.Relu6' is not allowed, and 1 is left: Relu6ByClamping would make 'tf.Minimum'
  %0 = "tf.Relu6"(%x) : (!t) -> !t
  // LEFT: :[[#@LINE+1]]:8: warning: 'tf.Softplus' is not allowed, and 1 is left: SoftplusBySeries would make 'tf.Mul'
  %1 = "tf.Softplus"(%0) : (!t) -> !t
  // LEFT: :[[#@LINE+1]]:8: warning: 'tf.Atan' is not allowed, and 2 are left: it has no pattern
  %2 = "tf.Atan"(%1) : (!t) -> !t
  %3 = "tf.Atan"(%2) : (!t) -> !t
  // LEFT: :[[#@LINE+1]]:10: warning: 'tf.FusedBatchNormV3' is not allowed, and 1 is left: BatchNormV3Trains would make 'tf.Mul'
  %4:6 = "tf.FusedBatchNormV3"(%3, %v, %v, %v, %v) : (!t, !v, !v, !v, !v) -> (!t, !v, !v, !v, !v, tensor<*xf32>)
  return %4#0 : !t
}
