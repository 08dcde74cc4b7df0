// RUN: tfx-opt %s -split-input-file -verify-diagnostics=only-expected

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{must be tensor of resource handles}}
  "tf.AssignAddVariableOp"(%x, %x) : (tensor<f32>, tensor<f32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{attribute "Truncate" cannot be 1}}
  %0 = "tf.Cast"(%x) <{other}> {Truncate = 1} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{has two values for attribute "a"}}
  %0 = "tf.Neg"(%x) <{a = 1}> {a = 2} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{'f' attribute refers to an undefined function: missing}}
  "tf.PartitionedCall"() {f = @missing} : () -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{needs @f to have 0 arguments, not 2}}
  "tf.PartitionedCall"() {f = @f} : () -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{needs @f to have 1 results, not 0}}
  %0 = "tf.If"(%p, %x, %p) {then_branch = @f, else_branch = @f, is_stateless = true} : (tensor<i1>, tensor<f32>, tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{region branch point has 1 operands, but region successor needs 0}}
  "tf.IfRegion"(%p) ({"tf.Yield"(%x) : (tensor<f32>) -> ()}, {"tf.Yield"() : () -> ()}) {is_stateless = true} : (tensor<i1>) -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{refers to an undefined function: missing}}
  "tfl.call_once"() {session_init_function = "missing"} : () -> ()
  return
}

// -----

// expected-error @+1 {{expected hex digits}}
module attributes {tf.a = #tf_type<tensor_proto : "zz"> : tensor<f32>} {}

// -----

// expected-error @+1 {{expected a function's symbol}}
module attributes {tf.a = #tf_type.func<1, {}>} {}
