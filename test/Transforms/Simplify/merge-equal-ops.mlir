// The result is that of two runs of MLIR's pass, where no op is dead.
// RUN: tfx-opt %s -tfx-merge-equal-ops -o %t && tfx-opt %s -cse -cse | diff - %t
// RUN: FileCheck %s < %t

!t = tensor<f32>
!h = tensor<!tf_type.resource<!t>>

// CHECK-LABEL: @regions
// CHECK-COUNT-2: "tf.IfRegion"
// CHECK-NOT: "tf.IfRegion"
func.func @regions(%p: tensor<i1>, %x: !t, %y: !t) -> (!t, !t, !t, !t) {
  %0 = "tf.Neg"(%x) : (!t) -> !t
  %1 = "tf.IfRegion"(%p) ({
    %a = "tf.Neg"(%x) : (!t) -> !t
    %b = "tf.Exp"(%a) : (!t) -> !t
    "tf.Yield"(%b) : (!t) -> ()
  }, { "tf.Yield"(%x) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
  %2 = "tf.IfRegion"(%p) ({
    %b = "tf.Exp"(%0) : (!t) -> !t
    "tf.Yield"(%b) : (!t) -> ()
  }, { "tf.Yield"(%x) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
  %3 = "tf.IfRegion"(%p) ({
    %b = "tf.Exp"(%0) : (!t) -> !t
    "tf.Yield"(%b) : (!t) -> ()
  }, { "tf.Yield"(%y) : (!t) -> () }) {is_stateless = true} : (tensor<i1>) -> !t
  %4 = "tf.Exp"(%0) : (!t) -> !t
  return %1, %2, %3, %4 : !t, !t, !t, !t
}

// A loop may write between two runs of its read, and an unknown op may write too.
// CHECK-LABEL: @effects
// CHECK-COUNT-4: "tf.ReadVariableOp"
func.func @effects(%p: tensor<i1>, %h: !h, %shape: tensor<0xi32>) -> (!t, !t, !t, !t, !t) {
  %0 = "tf.ReadVariableOp"(%h) : (!h) -> !t
  "tf.WhileRegion"() ({ "tf.Yield"(%p) : (tensor<i1>) -> () }, {
    %a = "tf.ReadVariableOp"(%h) : (!h) -> !t
    %b = "tf.Neg"(%a) : (!t) -> !t
    "tf.AssignVariableOp"(%h, %b) : (!h, !t) -> ()
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : () -> ()
  %1 = "tf.ReadVariableOp"(%h) : (!h) -> !t
  "tf.Unknown"() : () -> ()
  %2 = "tf.ReadVariableOp"(%h) : (!h) -> !t
  %3 = "tf.RandomUniform"(%shape) : (tensor<0xi32>) -> !t
  %4 = "tf.RandomUniform"(%shape) : (tensor<0xi32>) -> !t
  return %0, %1, %2, %3, %4 : !t, !t, !t, !t, !t
}
