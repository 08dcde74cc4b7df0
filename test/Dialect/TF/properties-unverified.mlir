// RUN: tfx-opt %s -tf-device-decompose-resource-ops > %t
// RUN: tfx-opt %s -tf-device-decompose-resource-ops -mlir-very-unsafe-disable-verifier-on-parsing -verify-each=false | diff - %t
// RUN: FileCheck %s < %t

// A key that ODS does not declare is there whether or not the verifier has run.
// CHECK: "tf.AssignVariableOp"{{.*}}device = "GPU"
func.func @main(%h: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) {
  "tf.AssignAddVariableOp"(%h, %x) <{device = "GPU"}> : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}
