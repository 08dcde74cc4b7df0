// RUN: tfx-opt %s -tf-device-decompose-resource-ops=strict=true -mlir-use-nameloc-as-prefix | FileCheck %s

!s = tensor<f32>
!t = tensor<4xf32>
!var = tensor<!tf_type.resource<!t>>

// CHECK-LABEL: @rmsprop
// CHECK-DAG: %[[ONE:[^ ]+]] = "tf.Const"() <{value = dense<1.000000e+00>
// ms <- ms + (grad^2 - ms) * (1 - rho)
// CHECK-DAG: %[[RATE:[^ ]+]] = "tf.Sub"(%[[ONE]], %rho)
// CHECK-DAG: %[[OLD_MS:[^ ]+]] = "tf.ReadVariableOp"(%ms)
// CHECK-DAG: %[[SQUARE:[^ ]+]] = "tf.Square"(%grad)
// CHECK-DAG: %[[TO_SQUARE:[^ ]+]] = "tf.Sub"(%[[SQUARE]], %[[OLD_MS]])
// CHECK-DAG: %[[MOVE:[^ ]+]] = "tf.Mul"(%[[TO_SQUARE]], %[[RATE]])
// CHECK-DAG: %[[MS:[^ ]+]] = "tf.AddV2"(%[[OLD_MS]], %[[MOVE]])
// CHECK-DAG: "tf.AssignVariableOp"(%ms, %[[MS]])
// mom <- mom * momentum + grad * lr / sqrt(ms + epsilon)
// CHECK-DAG: %[[OLD_MOM:[^ ]+]] = "tf.ReadVariableOp"(%mom)
// CHECK-DAG: %[[KEPT:[^ ]+]] = "tf.Mul"(%[[OLD_MOM]], %momentum)
// CHECK-DAG: %[[DESCENT:[^ ]+]] = "tf.Mul"(%grad, %lr)
// CHECK-DAG: %[[VARIANCE:[^ ]+]] = "tf.AddV2"(%[[MS]], %epsilon)
// CHECK-DAG: %[[ROOT:[^ ]+]] = "tf.Sqrt"(%[[VARIANCE]])
// CHECK-DAG: %[[STEP:[^ ]+]] = "tf.Div"(%[[DESCENT]], %[[ROOT]])
// CHECK-DAG: %[[MOM:[^ ]+]] = "tf.AddV2"(%[[KEPT]], %[[STEP]])
// CHECK-DAG: "tf.AssignVariableOp"(%mom, %[[MOM]])
// var <- var - mom
// CHECK-DAG: %[[VAR:[^ ]+]] = "tf.ReadVariableOp"(%var)
// CHECK-DAG: %[[NEW:[^ ]+]] = "tf.Sub"(%[[VAR]], %[[MOM]])
// CHECK-DAG: "tf.AssignVariableOp"(%var, %[[NEW]])
func.func @rmsprop(%var: !var loc("var"), %ms: !var loc("ms"), %mom: !var loc("mom"),
    %lr: !s loc("lr"), %rho: !s loc("rho"), %momentum: !s loc("momentum"),
    %epsilon: !s loc("epsilon"), %grad: !t loc("grad")) {
  "tf.ResourceApplyRMSProp"(%var, %ms, %mom, %lr, %rho, %momentum, %epsilon, %grad)
      : (!var, !var, !var, !s, !s, !s, !s, !t) -> ()
  return
}
