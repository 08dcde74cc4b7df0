// RUN: tfx-opt %s -tf-promote-resources-to-args=functions=chosen | FileCheck %s
// RUN: not tfx-opt %s -tf-promote-resources-to-args=functions=nothing 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not tfx-opt %s -tf-promote-resources-to-args=functions=get 2>&1 | FileCheck %s --check-prefix=CALLED

// UNKNOWN: error: there is no function 'nothing' to promote
// CALLED: error: cannot promote the variables of 'get': the module itself calls it

!t = tensor<f32>
!h = tensor<!tf_type.resource<!t>>

// CHECK-LABEL: @chosen(%arg0: tensor<f32>)
// CHECK-NEXT: call @get_pure_0
// CHECK-NEXT: "tf.VarHandleOp"
// CHECK-NEXT: "tf.AssignVariableOp"
func.func @chosen(%h: !h) {
  %0 = call @get(%h) : (!h) -> !t
  %later = "tf.VarHandleOp"() {shared_name = "later", _is_initialized = false} : () -> !h
  "tf.AssignVariableOp"(%later, %0) : (!h, !t) -> ()
  return
}

// CHECK-LABEL: @other(%arg0: tensor<!tf_type.resource
// CHECK-NEXT: call @get(
func.func @other(%h: !h) {
  %0 = call @get(%h) : (!h) -> !t
  return
}

// CHECK: func.func private @get_pure_0
// CHECK: func.func private @get(
func.func private @get(%h: !h) -> !t {
  %0 = "tf.ReadVariableOp"(%h) : (!h) -> !t
  return %0 : !t
}
