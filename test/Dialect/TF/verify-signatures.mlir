// RUN: tfx-opt %s -split-input-file -verify-diagnostics=only-expected

// AddV2 and Neg are in ODS. The other ops are only in the table of signatures.

func.func @operands(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs 2 operands, not 1}}
  %0 = "tf.Atan2"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @results(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs 1 result, not 2}}
  %0:2 = "tf.Cosh"(%x) : (tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  return
}

// -----

func.func @mixed_in_ods(%x: tensor<2xf32>, %i: tensor<2xi32>) {
  // expected-error @+1 {{needs one element type for 'x' and 'y'}}
  %0 = "tf.AddV2"(%x, %i) : (tensor<2xf32>, tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @mixed_in_the_table(%x: tensor<2x2xf32>, %y: tensor<2x2xf64>) {
  // expected-error @+1 {{needs one element type for 'a' and 'b'}}
  %0 = "tf.Cross"(%x, %y) : (tensor<2x2xf32>, tensor<2x2xf64>) -> tensor<2x2xf32>
  return
}

// -----

func.func @type_in_ods(%p: tensor<i1>) {
  // expected-error @+1 {{operand #0 must be tensor of}}
  %0 = "tf.Neg"(%p) : (tensor<i1>) -> tensor<i1>
  return
}

// -----

func.func @type_in_the_table(%i: tensor<i32>) {
  // expected-error @+1 {{does not allow 'tensor<i32>' for 'x'}}
  %0 = "tf.Cosh"(%i) : (tensor<i32>) -> tensor<i32>
  return
}

// -----

func.func @attribute_value(%x: tensor<*xf32>) {
  // expected-error @+1 {{attribute 'padding' cannot be "WIDE"}}
  %0 = "tf.Conv2D"(%x, %x) {padding = "WIDE", strides = [1, 1, 1, 1]} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @missing_attribute(%x: tensor<*xf32>) {
  // expected-error @+1 {{requires attribute 'strides'}}
  %0 = "tf.Conv2D"(%x, %x) {padding = "SAME"} : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @broadcast(%x: tensor<2xf32>, %y: tensor<3xf32>) {
  // expected-error @+1 {{cannot broadcast the shapes of}}
  %0 = "tf.Atan2"(%x, %y) : (tensor<2xf32>, tensor<3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @constant() {
  // expected-error @+1 {{but a value of type 'tensor<2xi32>'}}
  %0 = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xf32>
  return
}

// -----

func.func @read(%h: tensor<!tf_type.resource<tensor<f32>>>) {
  // expected-error @+1 {{asks for 'tensor<i32>', but the variable has type 'tensor<f32>'}}
  %0 = "tf.ReadVariableOp"(%h) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<i32>
  return
}

// -----

func.func @as_loose_as_tensorflow(%x: tensor<2xf32>, %y: tensor<3xf32>, %r: tensor<*x!tf_type.f32ref>) {
  %0 = "tf.AddV2"(%x, %r) : (tensor<2xf32>, tensor<*x!tf_type.f32ref>) -> tensor<*xf32>
  %1 = "tf.Equal"(%x, %y) {incompatible_shape_error = false} : (tensor<2xf32>, tensor<3xf32>) -> tensor<i1>
  %2:2 = "tf.InNoRegistry"(%x, %y) : (tensor<2xf32>, tensor<3xf32>) -> (i1, f32)
  return
}
