// RUN: tfx-opt %s -split-input-file -tf-shape-inference -verify-diagnostics

// expected-note @+1 {{that comes from the input 'image', 'tensor<2x3xf32>'}}
func.func @main(%x: tensor<2x3xf32>) attributes {tf.entry_function = {inputs = "image:0"}} {
  "tf.PartitionedCall"(%x) {f = @layer} : (tensor<2x3xf32>) -> ()
  return
}
func.func private @layer(%x: tensor<*xf32>) {
  %w = "tf.Const"() {value = dense<1.0> : tensor<4x5xf32>} : () -> tensor<4x5xf32>
  // expected-error @+1 {{'tf.MatMul' cannot take 'tensor<2x3xf32>', 'tensor<4x5xf32>': the sizes 3 and 4 must be equal}}
  %0 = "tf.MatMul"(%x, %w) : (tensor<*xf32>, tensor<4x5xf32>) -> tensor<*xf32>
  return
}

// -----

// The program is right as long as `p` is false.
// expected-note @+1 {{that comes from the input '#0'}}
func.func @main(%x: tensor<2xf32>, %p: tensor<i1>) -> tensor<*xf32> {
  %vague = "tf.Identity"(%x) : (tensor<2xf32>) -> tensor<*xf32>
  %0 = "tf.IfRegion"(%p) ({
    %three = "tf.Const"() {value = dense<1.0> : tensor<3xf32>} : () -> tensor<3xf32>
    // expected-warning @+1 {{'tf.AddV2', if it runs, cannot take 'tensor<2xf32>', 'tensor<3xf32>'}}
    %sum = "tf.AddV2"(%vague, %three) : (tensor<*xf32>, tensor<3xf32>) -> tensor<*xf32>
    "tf.Yield"(%sum) : (tensor<*xf32>) -> ()
  }, {
    "tf.Yield"(%vague) : (tensor<*xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
