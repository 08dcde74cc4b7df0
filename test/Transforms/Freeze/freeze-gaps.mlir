// RUN: tfx-opt %s -split-input-file -tfx-freeze-assets -tfx-freeze-pipeline -tfl-insert-call-once-op | FileCheck %s --implicit-check-not=global_tensor

!t = tensor<f32>
!handle = tensor<!tf_type.resource<!t>>

// CHECK-LABEL: @unusual_reads()
// CHECK-DAG: dense<1.0
// CHECK-DAG: dense<2.0
// CHECK-NEXT: return
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "a", type = !t, value = dense<1.0> : !t} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "b", type = !t, value = dense<2.0> : !t} : () -> ()
  func.func @unusual_reads(%a: !handle {tf_saved_model.bound_input = @a}, %b: !handle {tf_saved_model.bound_input = @b})
      -> (!t {tf_saved_model.index_path = [0]}, !t {tf_saved_model.index_path = [1]})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    "tf.DisableCopyOnRead"(%a) : (!handle) -> ()
    %0:2 = "tf._ReadVariablesOp"(%a, %b) : (!handle, !handle) -> (!t, !t)
    return %0#0, %0#1 : !t, !t
  }
}

// -----

!path = tensor<!tf_type.string>
!handle = tensor<!tf_type.resource<!path>>

// TF2 passes the path of an asset through a variable.
// CHECK-LABEL: func @init()
// CHECK: dense<"assets/words.txt">
// CHECK-NOT: VariableOp
// CHECK: "tf.Load"
// CHECK-LABEL: func @serve()
// CHECK-NEXT: "tfl.call_once"
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.asset"() {sym_name = "words", filename = "assets/words.txt"} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "path", type = !path, value = dense<""> : !path} : () -> ()
  func.func @init(%words: !path {tf_saved_model.bound_input = @words}, %path: !handle {tf_saved_model.bound_input = @path})
      attributes {tf_saved_model.exported_names = ["init"]} {
    "tf.AssignVariableOp"(%path, %words) : (!handle, !path) -> ()
    %0 = "tf.ReadVariableOp"(%path) : (!handle) -> !path
    "tf.Load"(%0) : (!path) -> ()
    return
  }
  func.func @serve() attributes {tf.entry_function = {}, tf_saved_model.exported_names = ["serve"]} {
    return
  }
}
