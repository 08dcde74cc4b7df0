// RUN: tfx-opt %s -split-input-file -verify-diagnostics

module attributes {tfx.extra = "version: 1", tfx.fingerprint = "0a", tfx.for_inference,
                   tfx.initialized_by_loader, tfx.own_integers, tfx.shapes_in_types,
                   tfx.unstated_attrs = {MatMul = ["grad_a"]}} {
  func.func @each_in_its_place(%x: tensor<f32> {tfx.default = dense<1.0> : tensor<f32>, tfx.extra = "",
                                                tfx.key = "x/0", tfx.name = "x", tfx.other_keys = ["y"]})
      -> (tensor<f32> {tfx.extra = "", tfx.key = "y/0", tfx.name = "y", tfx.unseeded})
      attributes {tfx.control_names = ["done"], tfx.extra = "", tfx.shared_by_shapes} {
    "tf.NoOp"() {tfx.init, tfx.kept, tfx.unique_indices, tfx.unseeded} : () -> ()
    return %x : tensor<f32>
  }
}

// -----

func.func @misspelt() {
  // expected-error @+1 {{there is no attribute 'tfx.uniqe_indices'; the nearest name is 'tfx.unique_indices'}}
  "tf.NoOp"() {tfx.uniqe_indices} : () -> ()
  return
}

// -----

func.func @misspelt_outside_ods() {
  // expected-error @+1 {{there is no attribute 'tfx.inti'}}
  "tf.Abort"() {tfx.inti} : () -> ()
  return
}

// -----

// expected-error @+1 {{there is no attribute 'tfx.nane'; the nearest name is 'tfx.name'}}
func.func private @misspelt_on_argument(tensor<f32> {tfx.nane = "x"})

// -----

// expected-error @+1 {{attribute 'tfx.default' does not belong on result #0}}
func.func private @on_result() -> (tensor<f32> {tfx.default = dense<1.0> : tensor<f32>})

// -----

// expected-error @+1 {{attribute 'tfx.unique_indices' does not belong on a function}}
func.func private @on_function() attributes {tfx.unique_indices}

// -----

// expected-error @+1 {{attribute 'tfx.for_inference' failed to satisfy constraint: unit attribute}}
module attributes {tfx.for_inference = false} {}

// -----

// expected-error @+1 {{attribute 'tfx.other_keys' failed to satisfy constraint: string array attribute}}
func.func private @numbers_for_keys(tensor<f32> {tfx.other_keys = [1]})
