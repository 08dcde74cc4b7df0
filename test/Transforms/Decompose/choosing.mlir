// DEFINE: %{with} =
// DEFINE: %{run} = tfx-opt %s -tf-device-decompose-resource-ops="%{with}" 2>&1
// DEFINE: %{stays} = %{run} | grep -oE 'Assign(Add|Sub)|Relu6|Softmax' | xargs echo stays: | FileCheck %s --match-full-lines

// The opt-in families are off by default.
// RUN: %{stays} --check-prefix=DEFAULT
// DEFAULT: stays: Relu6 Softmax

// REDEFINE: %{with} = with=activations
// RUN: %{stays} --check-prefix=FAMILY
// FAMILY: stays: Softmax

// An op is named with or without `tf.`. An op that is not chosen gets no warning.
// REDEFINE: %{with} = with=all skip=tf.AssignAddVariableOp,Softmax strict=true
// RUN: %{stays} --check-prefix=SKIP
// SKIP: stays: AssignAdd Softmax

// To name an opt-in pattern turns it on.
// REDEFINE: %{with} = only=AssignSub,SoftmaxByExp
// RUN: %{stays} --check-prefix=ONLY
// ONLY: stays: AssignAdd Relu6

// REDEFINE: %{with} = only=Variables skip=Variables/AssignSub
// RUN: %{stays} --check-prefix=BOTH
// BOTH: stays: AssignSub Relu6 Softmax

// REDEFINE: %{with} = only=AplyAdam
// RUN: not %{run} | FileCheck %s --check-prefix=UNKNOWN
// REDEFINE: %{with} = skip=AplyAdam
// RUN: not %{run} | FileCheck %s --check-prefix=UNKNOWN
// RUN: not tfx-opt %s -tf-device-decompose-resource-ops-in-cluster=skip=AplyAdam 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: {{only|skip}}= names 'AplyAdam', {{.*}} the nearest are: ApplyAdam,

// REDEFINE: %{with} = with=activation
// RUN: not %{run} | FileCheck %s --check-prefix=NO-FAMILY
// NO-FAMILY: error: with= names 'activation', {{.*}} choose from: activations, all,

!handle = tensor<!tf_type.resource<tensor<4xf32>>>
func.func @main(%h: !handle, %x: tensor<4xf32>) -> tensor<4xf32> {
  "tf.AssignAddVariableOp"(%h, %x) : (!handle, tensor<4xf32>) -> ()
  "tf.AssignSubVariableOp"(%h, %x) : (!handle, tensor<4xf32>) -> ()
  %0 = "tf.Relu6"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tf.Softmax"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
