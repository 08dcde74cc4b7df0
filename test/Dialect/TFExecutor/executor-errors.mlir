// RUN: tfx-opt %s -split-input-file -verify-diagnostics=only-expected

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{must be inside an island}}
    %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{expects parent op 'tf_executor.graph'}}
  %0 = tf_executor.island {}
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{has 0 values for the 1 results}}
  %0 = "tf_executor.graph"() ({tf_executor.fetch}) : () -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{operand #0 has type 'tensor<f32>'}}
    %0:2 = "tf_executor.island"() ({tf_executor.yield %x : tensor<f32>}) : () -> (tensor<*xf32>, !tf_executor.control)
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{`data` is compatible with `falseOutput`}}
    %0:3 = tf_executor.Switch %x, %p : (tensor<f32>, tensor<i1>) -> (tensor<i32>, tensor<f32>, !tf_executor.control)
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{number of operands and types do not match}}
    %0:3 = tf_executor.Switch %x : tensor<f32>
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{cannot pass}}
    %0:3 = tf_executor.Merge %x : (tensor<f32>) -> (tensor<!tf_type.f32ref>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error @+1 {{control operands come last}}
    %0:3 = "tf_executor.Merge"(%x, %c, %x) : (tensor<f32>, !tf_executor.control, tensor<f32>) -> (tensor<f32>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{used by exactly one sink}}
    %0:3 = tf_executor.NextIteration.Source : tensor<f32>
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{needs the generic form}}
    %0 = tf_executor._SwitchN %x, %p of 99999999999 : tensor<f32>
  }
  return
}
