// RUN: tfx-opt %s -split-input-file -verify-diagnostics=only-expected

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{no global tensor or asset}}
  func.func @f(%v: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>} : () -> ()
  // expected-error @+1 {{instead of}}
  func.func @f(%v: tensor<f32> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>} : () -> ()
  // expected-error @+1 {{binds @v twice}}
  func.func @f(%v: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}, %w: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>} : () -> ()
  // expected-error @+1 {{must come before the bound inputs}}
  func.func @f(%v: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}, %x: tensor<f32> {tf_saved_model.index_path = [0]}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{argument #0 needs tf_saved_model.index_path}}
  func.func @f(%x: tensor<f32>) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{array of strings and 64-bit integers}}
  func.func @f(%x: tensor<f32> {tf_saved_model.index_path = [1.0]}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  func.func @f() attributes {tf_saved_model.exported_names = ["f"]} { return }
  // expected-error @+1 {{repeats the exported name "f"}}
  func.func @g() attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{must be private}}
  func.func @g() { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  func.func @f() attributes {tf_saved_model.exported_names = ["f"]} { return }
  // expected-error @+1 {{only outside callers may use}}
  func.func private @g() { func.call @f() : () -> () return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{needs a static shape}}
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<?xf32>} : () -> ()
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{no session initializer function found}}
  "tf_saved_model.session_initializer"() {initializers = [@missing]} : () -> ()
}
