// RUN: tfx-opt %s -tfx-to-linalg-pipeline -split-input-file -verify-diagnostics

// expected-error@below {{the program cannot be lowered}}
module {
  func.func @main(%x: tensor<4xf32>, %test: tensor<i1>, %axis: tensor<i32>) -> (tensor<4xf32>, tensor<4xf32>) {
    "tf.Assert"(%test, %x) : (tensor<i1>, tensor<4xf32>) -> ()
    // expected-note@below {{'tf.Atan' has no lowering; write a pattern}}
    %0 = "tf.Atan"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    // expected-note@below {{'tf.Cumsum' stays, since an axis, a size or a margin is not a constant}}
    %1 = "tf.Cumsum"(%x, %axis) : (tensor<4xf32>, tensor<i32>) -> tensor<4xf32>
    return %0, %1 : tensor<4xf32>, tensor<4xf32>
  }
}

// -----

// A size that only the file states is not lowered as if it were true.
// expected-error@below {{the program cannot be lowered}}
module {
  func.func @main(%x: tensor<4xf32>, %shape: tensor<2xi32>) -> tensor<2x2xf32> {
    // expected-note@below {{'tf.Reshape' stays, since a size of its result depends on values}}
    %0 = "tf.Reshape"(%x, %shape) : (tensor<4xf32>, tensor<2xi32>) -> tensor<2x2xf32>
    return %0 : tensor<2x2xf32>
  }
}

// -----

// expected-error@below {{the program cannot be lowered}}
module {
  func.func @main(%count: tensor<i32>) -> tensor<i32> {
    %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
    // expected-note@below {{a list needs a known limit on its length}}
    %list = "tf.TensorListReserve"(%shape, %count) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
    // expected-note@below {{a list needs a known limit on its length}}
    %0 = "tf.TensorListLength"(%list) : (tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i32>
    return %0 : tensor<i32>
  }
}

// -----

// expected-error@below {{the program cannot be lowered}}
module {
  func.func @main() -> tensor<2x2xf32> {
    %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
    // expected-note@below {{a list needs a known limit on its length}}
    %list = "tf.SomeList"() : () -> tensor<!tf_type.variant<tensor<2xf32>>>
    // expected-note@below {{a list needs a known limit on its length}}
    %0 = "tf.TensorListStack"(%list, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> tensor<2x2xf32>
    return %0 : tensor<2x2xf32>
  }
}
