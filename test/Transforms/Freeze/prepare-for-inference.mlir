// RUN: tfx-opt %s -tfx-prepare-for-inference | FileCheck %s --implicit-check-not=_class --implicit-check-not=_lower_using

// CHECK: module attributes {{.*}}tfx.for_inference
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()

  // CHECK-LABEL: func @init
  // CHECK-NOT: tf.entry_function
  func.func @init() attributes {tf_saved_model.exported_names = ["init"]} {
    return
  }

  // The keys take the place of the tensors' names, and the ops to run keep theirs.
  // CHECK-LABEL: func @serve
  // CHECK-SAME: control_outputs = "train", inputs = "flag:0", outputs = "output_0:0"
  func.func @serve(%p: tensor<i1> {tf_saved_model.index_path = ["flag"]}) -> (tensor<i1> {tf_saved_model.index_path = [0]})
      attributes {tf_saved_model.exported_names = ["serve"],
                  tf.entry_function = {control_outputs = "train", inputs = "Placeholder:0", outputs = "cond:0"}} {
    %0 = "tf.If"(%p, %p) {then_branch = @same, else_branch = @same, is_stateless = true,
                          _class = ["loc:@other"], _lower_using_switch_merge = true} : (tensor<i1>, tensor<i1>) -> tensor<i1>
    return %0 : tensor<i1>
  }
  func.func private @same(tensor<i1>) -> tensor<i1>
}
