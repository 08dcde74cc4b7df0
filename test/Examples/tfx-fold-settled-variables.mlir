// RUN: tfx-opt %s -tfx-fold-settled-variables | FileCheck %s
// RUN: sed 's/value = dense<true> : tensor<i1>} : () -> ()/value = dense<false> : tensor<i1>} : () -> ()/' %s | tfx-opt -tfx-fold-settled-variables | grep ReadVariableOp
// CHECK: %[[READY:.*]] = "tf.Const"() <{value = dense<true>
// CHECK-NEXT: "tf.IfRegion"(%[[READY]])
!flag = tensor<!tf_type.resource<tensor<i1>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "ready", type = tensor<i1>, value = dense<true> : tensor<i1>} : () -> ()
  func.func @serve(%ready: !flag {tf_saved_model.bound_input = @ready}) attributes {tf_saved_model.exported_names = ["serve"]} {
    %0 = "tf.ReadVariableOp"(%ready) : (!flag) -> tensor<i1>
    "tf.IfRegion"(%0) ({
      "tf.Yield"() : () -> ()
    }, {
      %yes = "tf.Const"() {value = dense<true> : tensor<i1>} : () -> tensor<i1>
      "tf.AssignVariableOp"(%ready, %yes) : (!flag, tensor<i1>) -> ()
      "tf.Yield"() : () -> ()
    }) {is_stateless = false} : (tensor<i1>) -> ()
    return
  }
}
