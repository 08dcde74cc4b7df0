// RUN: tfx-opt %s -tf-saved-model-optimize-global-tensors | FileCheck %s --check-prefixes=CHECK,DEFAULT --implicit-check-not=unused
// RUN: tfx-opt %s -tf-saved-model-optimize-global-tensors=include-exported=true | FileCheck %s --check-prefixes=CHECK,ALL --implicit-check-not=unused

// CHECK: <{sym_name = "read"
// CHECK: <{is_mutable, sym_name = "written"
// CHECK: <{is_mutable, sym_name = "unknown"
// CHECK: <{is_mutable, sym_name = "returned"
// DEFAULT: <{is_mutable, sym_name = "exported"
// ALL: <{sym_name = "exported"
// CHECK: <{sym_name = "dynamic", type = tensor<2xf32>
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "read", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "written", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "unknown", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "returned", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "unused", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "exported", tf_saved_model.exported_names = ["e"], type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "dynamic", type = tensor<?xf32>, value = dense<[1.0, 2.0]> : !f} : () -> ()
  func.func @serve(%read: !handle {tf_saved_model.bound_input = @read}, %written: !handle {tf_saved_model.bound_input = @written}, %unknown: !handle {tf_saved_model.bound_input = @unknown}, %returned: !handle {tf_saved_model.bound_input = @returned}, %unused: !handle {tf_saved_model.bound_input = @unused}, %exported: !handle {tf_saved_model.bound_input = @exported}) -> (!handle {tf_saved_model.index_path = [0]})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    // Both go through @echo, and only one is written.
    %r = func.call @echo(%read) : (!handle) -> !handle
    %w = func.call @echo(%written) : (!handle) -> !handle
    %0 = "tf.ReadVariableOp"(%r) : (!handle) -> !f
    "tf.AssignVariableOp"(%w, %0) : (!handle, !f) -> ()
    "tf.Unknown"(%unknown) : (!handle) -> ()
    %cast = "tf.Cast"(%unused) : (!handle) -> !bare
    %1 = "tf.ReadVariableOp"(%exported) : (!handle) -> !f
    return %returned : !handle
  }
  func.func @other(%dynamic: tensor<!tf_type.resource<tensor<?xf32>>> {tf_saved_model.bound_input = @dynamic})
      attributes {tf_saved_model.exported_names = ["other"]} {
    %0 = "tf.ReadVariableOp"(%dynamic) : (tensor<!tf_type.resource<tensor<?xf32>>>) -> !f
    return
  }
  func.func private @echo(%h: !handle) -> !handle {
    return %h : !handle
  }
}
