// RUN: tfx-opt %s -split-input-file -verify-diagnostics=only-expected

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{attribute 'n' of at least 2}}
  tf_device.replicate {n = 1 : i32} {}
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{one operand for each replica}}
  tf_device.replicate([%x, %x, %x] as %y: tensor<f32>) {n = 2 : i32} {}
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{needs 2 device names}}
  tf_device.replicate {n = 2 : i32, devices = {a = ["one"]}} {}
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{has more than}}
  tf_device.replicate {n = 2000000000 : i32} { tf_device.return %x : tensor<f32> }
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{result types that its regions return}}
  %0 = "tf_device.parallel_execute"() ({tf_device.return %x : tensor<f32>}) : () -> tensor<i1>
  return
}

// -----

func.func @f(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-error @+1 {{'func' attribute refers to an undefined function: missing}}
  "tf_device.cluster_func"() {func = @missing} : () -> ()
  return
}
