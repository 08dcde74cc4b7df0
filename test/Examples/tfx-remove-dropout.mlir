// RUN: tfx-opt %s -tfx-remove-dropout | FileCheck %s --implicit-check-not=RandomUniform
// RUN: sed 's/dense<0.0>/dense<0.1>/' %s | tfx-opt -tfx-remove-dropout | grep tf.SelectV2
// Noise that may have another shape than the value could broadcast it.
// RUN: sed 's/"tf.Shape"(.x)/"tf.Shape"(%%other)/' %s | tfx-opt -tfx-remove-dropout | grep tf.SelectV2
// CHECK: return %arg0
func.func @main(%x: tensor<?xf32>, %other: tensor<?xf32>) -> tensor<?xf32> {
  %rate = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %shape = "tf.Shape"(%x) : (tensor<?xf32>) -> tensor<1xi32>
  %noise = "tf.RandomUniform"(%shape) : (tensor<1xi32>) -> tensor<?xf32>
  %keep = "tf.GreaterEqual"(%noise, %rate) : (tensor<?xf32>, tensor<f32>) -> tensor<?xi1>
  %y = "tf.SelectV2"(%keep, %x, %rate) : (tensor<?xi1>, tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
