// RUN: tfx-translate -mlir-to-graphdef --entry=step %s | grep -E '^  (name|op|input):' | FileCheck %s

// Effects keep their order, and to fetch the output is to run them all.
// CHECK: name: "handle"
// CHECK-NEXT: op: "Placeholder"
// CHECK: name: "cast"
// CHECK-NEXT: op: "Identity"
// CHECK: name: "old_value"
// CHECK: name: "store"
// CHECK: input: "^old_value"
// CHECK: name: "read"
// CHECK: input: "^store"
// CHECK: op: "StatelessIf"
// CHECK: name: "result"
// CHECK-NEXT: op: "Identity"
// CHECK-NEXT: input: "If.1"
// CHECK-NEXT: input: "^read"

!handle = tensor<!tf_type.resource<tensor<f32>>>
!bare = tensor<!tf_type.resource>
func.func @step(%h: !handle, %x: tensor<f32>, %p: tensor<i1>) -> tensor<f32>
    attributes {tf.entry_function = {inputs = "handle:0,x,p", outputs = "result:0"}} {
  %bare = "tf.Cast"(%h) {Truncate = false} : (!handle) -> !bare loc("cast")
  %0 = "tf.ReadVariableOp"(%bare) : (!bare) -> tensor<f32> loc(fused["ReadVariableOp:", "old value@step"])
  "tf.AssignVariableOp"(%bare, %x) : (!bare, tensor<f32>) -> () loc("store")
  %1 = "tf.ReadVariableOp"(%bare) : (!bare) -> tensor<f32> loc("read")
  %2 = "tf.IfRegion"(%p) ({
    "tf.Yield"(%0) : (tensor<f32>) -> ()
  }, {
    %zero = arith.constant dense<0.0> : tensor<f32>
    "tf.Yield"(%zero) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return %2 : tensor<f32>
}

func.func @other() { return }
