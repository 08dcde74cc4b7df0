// RUN: tfx-opt %s -tf-tpu-identity-pruning | FileCheck %s --implicit-check-not=tf.Identity

!t = tensor<f32>

func.func @main(%x: !t) {
  "tf_device.cluster_func"(%x) {func = @gate} : (!t) -> ()
  "tf_device.cluster_func"(%x) {func = @chain} : (!t) -> ()
  return
}

// Where many nodes wait for many, one NoOp stays between them.
// CHECK-LABEL: func.func private @gate
// CHECK: %[[GATE:.*]] = tf_executor.island({{(%[a-z_0-9]+, ){8}%[a-z_0-9]+}}) wraps "tf.NoOp"
// CHECK-NEXT: tf_executor.island(%[[GATE]]) wraps "tf.Uses"(%arg0)
// CHECK-NEXT: tf_executor.island(%[[GATE]]) wraps "tf.Waits"
func.func private @gate(%x: !t) {
  tf_executor.graph {
    %c0 = tf_executor.island wraps "tf.Before"() : () -> ()
    %c1 = tf_executor.island wraps "tf.Before"() : () -> ()
    %c2 = tf_executor.island wraps "tf.Before"() : () -> ()
    %c3 = tf_executor.island wraps "tf.Before"() : () -> ()
    %c4 = tf_executor.island wraps "tf.Before"() : () -> ()
    %c5 = tf_executor.island wraps "tf.Before"() : () -> ()
    %c6 = tf_executor.island wraps "tf.Before"() : () -> ()
    %c7 = tf_executor.island wraps "tf.Before"() : () -> ()
    %c8 = tf_executor.island wraps "tf.Before"() : () -> ()
    %y:2 = tf_executor.island(%c0, %c1, %c2, %c3, %c4, %c5, %c6, %c7, %c8) wraps "tf.Identity"(%x) : (!t) -> !t
    %0 = tf_executor.island wraps "tf.Uses"(%y#0) : (!t) -> ()
    %1 = tf_executor.island(%y#1) wraps "tf.Waits"() : () -> ()
    tf_executor.fetch
  }
  return
}

// The end of a chain gets each control once, and no colocation with the chain.
// CHECK-LABEL: func.func private @chain
// CHECK: %[[A:.*]] = tf_executor.island wraps "tf.A"
// CHECK-NEXT: %[[B:.*]] = tf_executor.island wraps "tf.B"
// CHECK-NEXT: tf_executor.island(%[[B]], %[[A]]) wraps "tf.Uses"(%arg0) {_class = ["loc:@a"]}
// CHECK-NEXT: tf_executor.fetch
func.func private @chain(%x: !t) {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> () loc("a")
    %b = tf_executor.island wraps "tf.B"() : () -> ()
    %y:2 = tf_executor.island(%a) wraps "tf.Identity"(%x) : (!t) -> !t loc("y")
    %z:2 = tf_executor.island(%b) wraps "tf.Identity"(%y#0) : (!t) -> !t loc("z")
    %0 = tf_executor.island(%b) wraps "tf.Uses"(%z#0) {_class = ["loc:@a", "loc:@z"]} : (!t) -> ()
    tf_executor.fetch
  }
  return
}
