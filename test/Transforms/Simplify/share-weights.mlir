// RUN: tfx-opt %s -tfx-share-weights | FileCheck %s --implicit-check-not='dense<1.0'

!w = tensor<16xf32>

// CHECK-LABEL: @main
// CHECK-NEXT: %[[W:.*]] = "tf.Const"() <{value = dense<1.0
// CHECK-NEXT: "tf.If"(%arg0, %[[W]])
// CHECK-NEXT: "tf.While"(%{{.*}}, %[[W]])
func.func @main(%p: tensor<i1>) -> !w {
  %0 = "tf.If"(%p) {then_branch = @then, else_branch = @else, is_stateless = true} : (tensor<i1>) -> !w
  %1 = "tf.While"(%0) {cond = @cond, body = @body, is_stateless = true} : (!w) -> !w
  return %1 : !w
}

// CHECK: @then(%arg0: tensor<16xf32>)
// CHECK-NEXT: return %arg0
func.func private @then() -> !w {
  %0 = "tf.Const"() {value = dense<1.0> : !w} : () -> !w
  return %0 : !w
}

// A copy on another device stays there.
// CHECK: @else(%arg0: tensor<16xf32>)
// CHECK-NEXT: dense<1.0{{.*}}"GPU"
func.func private @else() -> !w {
  %0 = "tf.Const"() {device = "GPU", value = dense<1.0> : !w} : () -> !w
  return %0 : !w
}

func.func private @cond(%x: !w) -> tensor<i1> {
  %0 = "tf.InNoRegistry"(%x) : (!w) -> tensor<i1>
  return %0 : tensor<i1>
}

// CHECK: @body
// CHECK-NEXT: "tf.AddV2"(%arg0, %arg1)
// CHECK-NEXT: return %0, %arg1
func.func private @body(%x: !w) -> !w {
  %0 = "tf.Const"() {value = dense<1.0> : !w} : () -> !w
  %1 = "tf.AddV2"(%x, %0) : (!w, !w) -> !w
  return %1 : !w
}
