// RUN: tfx-opt %s -tfx-lower-saved-model-state=entry=get -mlir-print-debuginfo -o %t && FileCheck %s < %t
// RUN: not tfx-opt %s -tfx-lower-saved-model-state 2>&1 | FileCheck %s --check-prefix=WHICH
// The exporter then has nothing to add.
// RUN: tfx-translate -mlir-to-graphdef %t | grep '^  name' > %t.steps
// RUN: tfx-translate -mlir-to-graphdef %s --entry=get | grep '^  name' | diff - %t.steps

// CHECK-NOT: tf_saved_model.global_tensor
// CHECK: func.func private @setup(%arg0: tensor<!tf_type.resource<tensor<f32>>> loc
// CHECK: func.func @read()
// CHECK: %[[HANDLE:[a-z_0-9]*]], {{.*}}"tf.VarHandleOp"
// CHECK: "tf.AssignVariableOp"(%[[HANDLE]],
// CHECK: "tf.StatefulPartitionedCall"(%[[HANDLE]]) <{f = @setup}>
// CHECK: func.func private @other()
// WHICH: get, other

!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@setup]} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>, value = dense<2.0> : tensor<f32>} : () -> ()
  func.func @setup(%v: !handle {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["setup"]} {
    %0 = "tf.ReadVariableOp"(%v) : (!handle) -> tensor<f32>
    "tf.AssignAddVariableOp"(%v, %0) : (!handle, tensor<f32>) -> ()
    return
  }
  func.func @read(%v: !handle {tf_saved_model.bound_input = @v}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]})
      attributes {tf_saved_model.exported_names = ["get"]} {
    %0 = "tf.ReadVariableOp"(%v) : (!handle) -> tensor<f32>
    return %0 : tensor<f32>
  }
  func.func @other() attributes {tf_saved_model.exported_names = ["other"]} {
    return
  }
}
