// RUN: tfx-opt %s -tfx-expose-random-state | FileCheck %s
// CHECK: "tf.VarHandleOp"() <{shared_name = "random_counter_0"}>
// CHECK: "tf.StatelessRandomUniformV2"
func.func @main(%shape: tensor<1xi32>) -> tensor<?xf32> {
  %noise = "tf.RandomUniform"(%shape) {seed = 1 : i64, seed2 = 2 : i64} : (tensor<1xi32>) -> tensor<?xf32>
  return %noise : tensor<?xf32>
}
