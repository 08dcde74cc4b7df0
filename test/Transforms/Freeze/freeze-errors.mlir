// RUN: tfx-opt %s -split-input-file -tf-saved-model-freeze-global-tensors -verify-diagnostics
// RUN: not tfx-opt %s -split-input-file -tf-saved-model-freeze-global-tensors -mlir-print-ir-after-failure 2>&1 | FileCheck %s

// All problems come in source order, and nothing is frozen half-way.
// CHECK: error: could not freeze all
// CHECK: error: global tensor @m
// CHECK: error: global tensor @n
// CHECK: error: global tensor @o
// CHECK: error: could not rewrite use of immutable bound input @b
// CHECK: IR Dump After
// CHECK: sym_name = "a"
// CHECK: "tf.ReadVariableOp"
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
// expected-error @+1 {{could not freeze all global tensors in the module}}
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "b", type = !f, value = dense<[3.0, 4.0]> : !f} : () -> ()
  // expected-note @+1 {{no function binds @c}}
  "tf_saved_model.global_tensor"() {sym_name = "c", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  // expected-error @+1 {{@m is not immutable; set allow-mutable-tensors}}
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "m", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  // expected-error @+1 {{@n is not immutable, but it is never written: nothing writes it; run -tfx-freeze-pipeline}}
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "n", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  // expected-error @+1 {{@o is not immutable, but no function binds it}}
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "o", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  func.func @serve(%a: !handle {tf_saved_model.bound_input = @a}, %b: !handle {tf_saved_model.bound_input = @b}, %m: !handle {tf_saved_model.bound_input = @m}, %n: !handle {tf_saved_model.bound_input = @n})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %v = "tf.ReadVariableOp"(%a) : (!handle) -> !f
    func.call @write(%m, %v) : (!handle, !f) -> ()
    func.call @write(%b, %v) : (!handle, !f) -> ()
    return
  }
  func.func private @write(%h: !handle, %v: !f) {
    // expected-note @+2 {{it is written here}}
    // expected-error @+1 {{could not rewrite use of immutable bound input @b: 'tf.AssignVariableOp' writes it}}
    "tf.AssignVariableOp"(%h, %v) : (!handle, !f) -> ()
    return
  }
}

// -----

// Uses that cannot be followed or rewritten.
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  func.func @serve(%a: !handle {tf_saved_model.bound_input = @a}) -> (!handle {tf_saved_model.index_path = [0]})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    // expected-error @+1 {{passes it to a function that has no body}}
    func.call @bodiless(%a) : (!handle) -> ()
    // expected-error @+1 {{'tf.Unknown' may do anything}}
    "tf.Unknown"(%a) : (!handle) -> ()
    %bare = "tf.Cast"(%a) : (!handle) -> !bare
    // expected-error @+1 {{asks for 'tensor<2xi32>'}}
    %0 = "tf.ReadVariableOp"(%bare) : (!bare) -> tensor<2xi32>
    // expected-error @+1 {{asks for 'tensor<3xf32>'}}
    %1 = "tf.ReadVariableOp"(%a) : (!handle) -> tensor<3xf32>
    // expected-error @+1 {{gives the handle itself to the model's caller}}
    return %a : !handle
  }
  func.func private @bodiless(!handle)
}

// -----

// A read that no pattern covers.
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  func.func @serve(%i: tensor<i32> {tf_saved_model.index_path = [0]}, %a: !handle {tf_saved_model.bound_input = @a})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    // expected-error @+1 {{could not rewrite use of immutable bound input @a: batch_dims is negative}}
    %0 = "tf.ResourceGather"(%a, %i) {batch_dims = -1} : (!handle, tensor<i32>) -> tensor<f32>
    return
  }
}

// -----

// Tensors without a value.
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{@a has no value to freeze}}
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f} : () -> ()
  // expected-error @+1 {{was elided}}
  "tf_saved_model.global_tensor"() {sym_name = "b", type = !f, value = dense_resource<__elided__> : !f} : () -> ()
  func.func @serve(%a: !handle {tf_saved_model.bound_input = @a}, %b: !handle {tf_saved_model.bound_input = @b})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    return
  }
}

// -----

// A branch or a loop picks the handle.
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "b", type = !f, value = dense<[3.0, 4.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "c", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  func.func @serve(%p: tensor<i1> {tf_saved_model.index_path = [0]}, %given: !handle {tf_saved_model.index_path = [1]}, %a: !handle {tf_saved_model.bound_input = @a}, %b: !handle {tf_saved_model.bound_input = @b}, %c: !handle {tf_saved_model.bound_input = @c})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    // expected-error @+1 {{could not rewrite use of immutable bound input @c: here it is one of several handles}}
    %0 = "tf.IfRegion"(%p) ({"tf.Yield"(%c) : (!handle) -> ()}, {"tf.Yield"(%given) : (!handle) -> ()}) {is_stateless = false} : (tensor<i1>) -> !handle
    // expected-error @+2 {{@a: here it is one of several}}
    // expected-error @+1 {{@b: here it is one of several}}
    %1:2 = "tf.While"(%a, %b) {body = @swap, cond = @more, is_stateless = false} : (!handle, !handle) -> (!handle, !handle)
    return
  }
  func.func private @more(%g: !handle, %h: !handle) -> tensor<i1> {
    %go = "tf.Flip"() : () -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @swap(%g: !handle, %h: !handle) -> (!handle, !handle) {
    return %h, %g : !handle, !handle
  }
}
