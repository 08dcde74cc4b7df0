// RUN: tfx-opt %s -tf-executor-to-functional-conversion -split-input-file -verify-diagnostics

func.func @switch(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{'tf_executor.Switch' op is not supported for lifting out of tf_executor.graph}}
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    tf_executor.fetch
  }
  return
}

// -----

func.func @loop(%x: tensor<f32>) {
  tf_executor.graph {
    // expected-error @+1 {{TF1 control flow has no straight-line form}}
    %e:2 = tf_executor.Enter %x frame "loop" : tensor<f32>
    tf_executor.fetch
  }
  return
}

// -----

func.func @control_as_operand() {
  tf_executor.graph {
    %0 = tf_executor.island {}
    // expected-error @+1 {{takes a control edge as an operand}}
    %1 = tf_executor.island wraps "tf.A"(%0) : (!tf_executor.control) -> ()
    tf_executor.fetch
  }
  return
}
