// RUN: tfx-opt %s -tf-executor-to-functional-conversion=keep-unsupported | FileCheck %s

!t = tensor<f32>

// CHECK-LABEL: @islands
// CHECK-NEXT: %[[A:.*]] = "tf.A"(%arg0)
// CHECK-NEXT: %[[B:.*]] = "tf.B"(%[[A]])
// CHECK-NEXT: "tf.Effect"(%[[A]])
// CHECK-NEXT: return %[[B]], %arg0
func.func @islands(%x: !t) -> (!t, !t) {
  %0:2 = tf_executor.graph {
    %empty = tf_executor.island {}
    %r:4 = tf_executor.island(%empty) {
      %a = "tf.A"(%x) : (!t) -> !t
      %b = "tf.B"(%a) : (!t) -> !t
      tf_executor.yield %a, %b, %x : !t, !t, !t
    }
    %effect = tf_executor.island(%r#3) wraps "tf.Effect"(%r#0) : (!t) -> ()
    tf_executor.fetch %r#1, %r#2, %effect : !t, !t, !tf_executor.control
  }
  return %0#0, %0#1 : !t, !t
}

// CHECK-LABEL: @nested
// CHECK-NEXT: %[[A:.*]] = "tf.A"
// CHECK-NEXT: return %[[A]]
func.func @nested() -> !t {
  %0 = tf_executor.graph {
    %outer:2 = tf_executor.island {
      %1 = tf_executor.graph {
        %inner:2 = tf_executor.island wraps "tf.A"() : () -> !t
        tf_executor.fetch %inner#0 : !t
      }
      tf_executor.yield %1 : !t
    }
    tf_executor.fetch %outer#0 : !t
  }
  return %0 : !t
}

// CHECK-LABEL: @switch
// CHECK-NEXT: tf_executor.graph
func.func @switch(%x: !t, %p: tensor<i1>) -> !t {
  %0 = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : !t
    tf_executor.fetch %s#0 : !t
  }
  return %0 : !t
}

// CHECK-LABEL: @main
// CHECK-NEXT: tf_executor.graph
func.func @main() {
  tf_executor.graph {
    %0 = tf_executor.island wraps "tf.Unfetched"() : () -> ()
    tf_executor.fetch
  }
  return
}
