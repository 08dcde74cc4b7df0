// RUN: tfx-opt %s -tf-saved-model-freeze-global-tensors=allow-mutable-tensors=true | FileCheck %s
// RUN: tfx-opt %s -tfx-freeze-pipeline=allow-mutable-tensors=true -mlir-pass-statistics 2>&1 | FileCheck %s --check-prefixes=CHECK,COUNT

// The original of @read stays for the mutable tensor and for the caller that nothing calls.
// CHECK-NOT: sym_name = "a"
// CHECK: sym_name = "m"
// CHECK: @serve(%arg0: {{.*}} {tf_saved_model.bound_input = @m})
// CHECK-NEXT: call @read_frozen_0()
// CHECK-NEXT: call @read(%arg0)
// CHECK: @orphan
// CHECK-NEXT: call @read(%arg0)
// COUNT: (S) 8 frozen-bytes
// COUNT: (S) 1 frozen-tensors
// COUNT: (S) 8 kept-bytes
// COUNT: (S) 1 kept-tensors
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "m", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  func.func @serve(%a: !handle {tf_saved_model.bound_input = @a}, %m: !handle {tf_saved_model.bound_input = @m})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %0 = func.call @read(%a) : (!handle) -> !f
    %1 = func.call @read(%m) : (!handle) -> !f
    "tf.AssignVariableOp"(%m, %0) : (!handle, !f) -> ()
    return
  }
  func.func private @orphan(%h: !handle) {
    %0 = func.call @read(%h) : (!handle) -> !f
    return
  }
  func.func private @read(%h: !handle) -> !f {
    %v = "tf.ReadVariableOp"(%h) : (!handle) -> !f
    return %v : !f
  }
}
