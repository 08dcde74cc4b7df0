// RUN: tfx-opt %s -tf-device-decompose-resource-ops=strict=true -mlir-use-nameloc-as-prefix | FileCheck %s

!s = tensor<f32>
!t = tensor<4xf32>
!var = tensor<!tf_type.resource<!t>>

// CHECK-LABEL: @ftrl
// accum <- accum + grad^2
// CHECK-DAG: %[[OLD_ACCUM:[^ ]+]] = "tf.ReadVariableOp"(%accum)
// CHECK-DAG: %[[SQUARE:[^ ]+]] = "tf.Square"(%grad)
// CHECK-DAG: %[[ACCUM:[^ ]+]] = "tf.AddV2"(%[[OLD_ACCUM]], %[[SQUARE]])
// CHECK-DAG: "tf.AssignVariableOp"(%accum, %[[ACCUM]])
// growth = accum^-lr_power - (the old accum)^-lr_power
// CHECK-DAG: %[[EXPONENT:[^ ]+]] = "tf.Neg"(%lr_power)
// CHECK-DAG: %[[POWER:[^ ]+]] = "tf.Pow"(%[[ACCUM]], %[[EXPONENT]])
// CHECK-DAG: %[[OLD_POWER:[^ ]+]] = "tf.Pow"(%[[OLD_ACCUM]], %[[EXPONENT]])
// CHECK-DAG: %[[GROWTH:[^ ]+]] = "tf.Sub"(%[[POWER]], %[[OLD_POWER]])
// linear <- linear + grad - growth / lr * var
// CHECK-DAG: %[[VAR:[^ ]+]] = "tf.ReadVariableOp"(%var)
// CHECK-DAG: %[[SIGMA:[^ ]+]] = "tf.Div"(%[[GROWTH]], %lr)
// CHECK-DAG: %[[PULL:[^ ]+]] = "tf.Mul"(%[[SIGMA]], %[[VAR]])
// CHECK-DAG: %[[CHANGE:[^ ]+]] = "tf.Sub"(%grad, %[[PULL]])
// CHECK-DAG: %[[LINEAR:[^ ]+]] = "tf.AddV2"(%{{.*}}, %[[CHANGE]])
// CHECK-DAG: "tf.AssignVariableOp"(%linear, %[[LINEAR]])
// quadratic = accum^-lr_power / lr + 2 * l2
// CHECK-DAG: %[[TWO:[^ ]+]] = "tf.Const"() <{value = dense<2.000000e+00>
// CHECK-DAG: %[[RIDGE:[^ ]+]] = "tf.Mul"(%[[TWO]], %l2)
// CHECK-DAG: %[[CURVATURE:[^ ]+]] = "tf.Div"(%[[POWER]], %lr)
// CHECK-DAG: %[[QUADRATIC:[^ ]+]] = "tf.AddV2"(%[[CURVATURE]], %[[RIDGE]])
// var <- (l1 * sign(linear) - linear) / quadratic where |linear| > l1, and 0 elsewhere
// CHECK-DAG: %[[SIZE:[^ ]+]] = "tf.Abs"(%[[LINEAR]])
// CHECK-DAG: %[[OUTSIDE:[^ ]+]] = "tf.Greater"(%[[SIZE]], %l1)
// CHECK-DAG: %[[SIGN:[^ ]+]] = "tf.Sign"(%[[LINEAR]])
// CHECK-DAG: %[[EDGE:[^ ]+]] = "tf.Mul"(%l1, %[[SIGN]])
// CHECK-DAG: %[[EXCESS:[^ ]+]] = "tf.Sub"(%[[EDGE]], %[[LINEAR]])
// CHECK-DAG: %[[SOLUTION:[^ ]+]] = "tf.Div"(%[[EXCESS]], %[[QUADRATIC]])
// CHECK-DAG: %[[NEW:[^ ]+]] = "tf.SelectV2"(%[[OUTSIDE]], %[[SOLUTION]], %{{.*}})
// CHECK-DAG: "tf.AssignVariableOp"(%var, %[[NEW]])
func.func @ftrl(%var: !var loc("var"), %accum: !var loc("accum"), %linear: !var loc("linear"),
    %grad: !t loc("grad"), %lr: !s loc("lr"), %l1: !s loc("l1"),
    %l2: !s loc("l2"), %lr_power: !s loc("lr_power")) {
  "tf.ResourceApplyFtrl"(%var, %accum, %linear, %grad, %lr, %l1, %l2, %lr_power)
      : (!var, !var, !var, !t, !s, !s, !s, !s) -> ()
  return
}
