// RUN: tfx-opt %s -tf-device-decompose-resource-ops=strict=true -mlir-use-nameloc-as-prefix | FileCheck %s

!s = tensor<f32>
!t = tensor<4xf32>
!var = tensor<!tf_type.resource<!t>>

// CHECK-LABEL: @dense
// accum <- accum + grad^2
// CHECK-DAG: %[[OLD:[^ ]+]] = "tf.ReadVariableOp"(%accum)
// CHECK-DAG: %[[SQUARE:[^ ]+]] = "tf.Square"(%grad)
// CHECK-DAG: %[[ACCUM:[^ ]+]] = "tf.AddV2"(%[[OLD]], %[[SQUARE]])
// CHECK-DAG: "tf.AssignVariableOp"(%accum, %[[ACCUM]])
// var <- var - grad * lr / sqrt(accum)
// CHECK-DAG: %[[VAR:[^ ]+]] = "tf.ReadVariableOp"(%var)
// CHECK-DAG: %[[DESCENT:[^ ]+]] = "tf.Mul"(%grad, %lr)
// CHECK-DAG: %[[SCALE:[^ ]+]] = "tf.Rsqrt"(%[[ACCUM]])
// CHECK-DAG: %[[STEP:[^ ]+]] = "tf.Mul"(%[[DESCENT]], %[[SCALE]])
// CHECK-DAG: %[[NEW:[^ ]+]] = "tf.Sub"(%[[VAR]], %[[STEP]])
// CHECK-DAG: "tf.AssignVariableOp"(%var, %[[NEW]])
func.func @dense(%var: !var loc("var"), %accum: !var loc("accum"), %lr: !s loc("lr"),
    %grad: !t loc("grad")) {
  "tf.ResourceApplyAdagrad"(%var, %accum, %lr, %grad)
      : (!var, !var, !s, !t) -> ()
  return
}

// CHECK-LABEL: @sparse
// accum[indices] <- accum[indices] + grad^2
// CHECK-DAG: %[[OLD:[^ ]+]] = "tf.ReadVariableOp"(%accum)
// CHECK-DAG: %[[ROWS:[^ ]+]] = "tf.GatherV2"(%[[OLD]], %indices, %{{.*}})
// CHECK-DAG: %[[SQUARE:[^ ]+]] = "tf.Square"(%grad)
// CHECK-DAG: %[[SUM:[^ ]+]] = "tf.AddV2"(%[[ROWS]], %[[SQUARE]])
// CHECK-DAG: %[[ACCUM:[^ ]+]] = "tf.TensorScatterUpdate"(%{{.*}}, %{{.*}}, %[[SUM]])
// CHECK-DAG: "tf.AssignVariableOp"(%accum, %[[ACCUM]])
// The rows of var follow as in the dense op.
// CHECK-DAG: "tf.Rsqrt"(%[[SUM]])
// CHECK-DAG: %[[NEW:[^ ]+]] = "tf.Sub"(%{{.*}}, %{{.*}})
// CHECK-DAG: %[[VAR:[^ ]+]] = "tf.TensorScatterUpdate"(%{{.*}}, %{{.*}}, %[[NEW]])
// CHECK-DAG: "tf.AssignVariableOp"(%var, %[[VAR]])
func.func @sparse(%var: !var loc("var"), %accum: !var loc("accum"), %lr: !s loc("lr"),
    %grad: !t loc("grad"), %indices: tensor<4xi32> loc("indices")) {
  "tf.ResourceSparseApplyAdagrad"(%var, %accum, %lr, %grad, %indices) {tfx.unique_indices}
      : (!var, !var, !s, !t, tensor<4xi32>) -> ()
  return
}
