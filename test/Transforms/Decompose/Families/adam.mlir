// RUN: tfx-opt %s -tf-device-decompose-resource-ops=strict=true -mlir-use-nameloc-as-prefix | FileCheck %s

!s = tensor<f32>
!t = tensor<4xf32>
!var = tensor<!tf_type.resource<!t>>

// CHECK-LABEL: @adam
// CHECK-DAG: %[[ONE:[^ ]+]] = "tf.Const"() <{value = dense<1.000000e+00>
// m <- m + (grad - m) * (1 - beta1)
// CHECK-DAG: %[[RATE1:[^ ]+]] = "tf.Sub"(%[[ONE]], %beta1)
// CHECK-DAG: %[[OLD_M:[^ ]+]] = "tf.ReadVariableOp"(%m)
// CHECK-DAG: %[[TO_GRAD:[^ ]+]] = "tf.Sub"(%grad, %[[OLD_M]])
// CHECK-DAG: %[[MOVE_M:[^ ]+]] = "tf.Mul"(%[[TO_GRAD]], %[[RATE1]])
// CHECK-DAG: %[[M:[^ ]+]] = "tf.AddV2"(%[[OLD_M]], %[[MOVE_M]])
// CHECK-DAG: "tf.AssignVariableOp"(%m, %[[M]])
// v <- v + (grad^2 - v) * (1 - beta2)
// CHECK-DAG: %[[RATE2:[^ ]+]] = "tf.Sub"(%[[ONE]], %beta2)
// CHECK-DAG: %[[OLD_V:[^ ]+]] = "tf.ReadVariableOp"(%v)
// CHECK-DAG: %[[SQUARE:[^ ]+]] = "tf.Square"(%grad)
// CHECK-DAG: %[[TO_SQUARE:[^ ]+]] = "tf.Sub"(%[[SQUARE]], %[[OLD_V]])
// CHECK-DAG: %[[MOVE_V:[^ ]+]] = "tf.Mul"(%[[TO_SQUARE]], %[[RATE2]])
// CHECK-DAG: %[[V:[^ ]+]] = "tf.AddV2"(%[[OLD_V]], %[[MOVE_V]])
// CHECK-DAG: "tf.AssignVariableOp"(%v, %[[V]])
// alpha = lr * sqrt(1 - beta2_power) / (1 - beta1_power)
// CHECK-DAG: %[[BIAS1:[^ ]+]] = "tf.Sub"(%[[ONE]], %beta1_power)
// CHECK-DAG: %[[BIAS2:[^ ]+]] = "tf.Sub"(%[[ONE]], %beta2_power)
// CHECK-DAG: %[[ROOT_BIAS2:[^ ]+]] = "tf.Sqrt"(%[[BIAS2]])
// CHECK-DAG: %[[SCALED:[^ ]+]] = "tf.Mul"(%lr, %[[ROOT_BIAS2]])
// CHECK-DAG: %[[ALPHA:[^ ]+]] = "tf.Div"(%[[SCALED]], %[[BIAS1]])
// var <- var - m * alpha / (sqrt(v) + epsilon)
// CHECK-DAG: %[[VAR:[^ ]+]] = "tf.ReadVariableOp"(%var)
// CHECK-DAG: %[[DESCENT:[^ ]+]] = "tf.Mul"(%[[M]], %[[ALPHA]])
// CHECK-DAG: %[[ROOT:[^ ]+]] = "tf.Sqrt"(%[[V]])
// CHECK-DAG: %[[DIVISOR:[^ ]+]] = "tf.AddV2"(%[[ROOT]], %epsilon)
// CHECK-DAG: %[[STEP:[^ ]+]] = "tf.Div"(%[[DESCENT]], %[[DIVISOR]])
// CHECK-DAG: %[[NEW:[^ ]+]] = "tf.Sub"(%[[VAR]], %[[STEP]])
// CHECK-DAG: "tf.AssignVariableOp"(%var, %[[NEW]])
func.func @adam(%var: !var loc("var"), %m: !var loc("m"), %v: !var loc("v"),
    %beta1_power: !s loc("beta1_power"), %beta2_power: !s loc("beta2_power"), %lr: !s loc("lr"),
    %beta1: !s loc("beta1"), %beta2: !s loc("beta2"), %epsilon: !s loc("epsilon"),
    %grad: !t loc("grad")) {
  "tf.ResourceApplyAdam"(%var, %m, %v, %beta1_power, %beta2_power, %lr, %beta1, %beta2, %epsilon, %grad)
      : (!var, !var, !var, !s, !s, !s, !s, !s, !s, !t) -> ()
  return
}
