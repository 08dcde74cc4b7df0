// RUN: tfx-opt %s -tf-device-decompose-resource-ops=strict=true -mlir-use-nameloc-as-prefix | FileCheck %s

!s = tensor<f32>
!t = tensor<4xf32>
!var = tensor<!tf_type.resource<!t>>

// CHECK-LABEL: @momentum
// accum <- accum * momentum + grad
// CHECK-DAG: %[[OLD:[^ ]+]] = "tf.ReadVariableOp"(%accum)
// CHECK-DAG: %[[KEPT:[^ ]+]] = "tf.Mul"(%[[OLD]], %momentum)
// CHECK-DAG: %[[ACCUM:[^ ]+]] = "tf.AddV2"(%[[KEPT]], %grad)
// CHECK-DAG: "tf.AssignVariableOp"(%accum, %[[ACCUM]])
// var <- var - accum * lr
// CHECK-DAG: %[[VAR:[^ ]+]] = "tf.ReadVariableOp"(%var)
// CHECK-DAG: %[[STEP:[^ ]+]] = "tf.Mul"(%[[ACCUM]], %lr)
// CHECK-DAG: %[[NEW:[^ ]+]] = "tf.Sub"(%[[VAR]], %[[STEP]])
// CHECK-DAG: "tf.AssignVariableOp"(%var, %[[NEW]])
func.func @momentum(%var: !var loc("var"), %accum: !var loc("accum"), %lr: !s loc("lr"),
    %grad: !t loc("grad"), %momentum: !s loc("momentum")) {
  "tf.ResourceApplyMomentum"(%var, %accum, %lr, %grad, %momentum)
      : (!var, !var, !s, !t, !s) -> ()
  return
}

// CHECK-LABEL: @nesterov
// CHECK-DAG: %[[ACCUM:[^ ]+]] = "tf.AddV2"(%{{.*}}, %grad)
// CHECK-DAG: "tf.AssignVariableOp"(%accum, %[[ACCUM]])
// var <- var - (grad * lr + accum * momentum * lr)
// CHECK-DAG: %[[VAR:[^ ]+]] = "tf.ReadVariableOp"(%var)
// CHECK-DAG: %[[NOW:[^ ]+]] = "tf.Mul"(%grad, %lr)
// CHECK-DAG: %[[AHEAD:[^ ]+]] = "tf.Mul"(%[[ACCUM]], %momentum)
// CHECK-DAG: %[[NEXT:[^ ]+]] = "tf.Mul"(%[[AHEAD]], %lr)
// CHECK-DAG: %[[STEP:[^ ]+]] = "tf.AddV2"(%[[NOW]], %[[NEXT]])
// CHECK-DAG: %[[NEW:[^ ]+]] = "tf.Sub"(%[[VAR]], %[[STEP]])
// CHECK-DAG: "tf.AssignVariableOp"(%var, %[[NEW]])
func.func @nesterov(%var: !var loc("var"), %accum: !var loc("accum"), %lr: !s loc("lr"),
    %grad: !t loc("grad"), %momentum: !s loc("momentum")) {
  "tf.ResourceApplyMomentum"(%var, %accum, %lr, %grad, %momentum) {use_nesterov = true}
      : (!var, !var, !s, !t, !s) -> ()
  return
}
