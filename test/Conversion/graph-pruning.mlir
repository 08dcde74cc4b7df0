// RUN: tfx-opt %s -split-input-file -tf-executor-graph-pruning=ops-to-preserve=tf.Kept \
// RUN:   | FileCheck %s --implicit-check-not=tf.Dead

!t = tensor<f32>

// CHECK-LABEL: @edges
// CHECK: tf.ByControl
// CHECK: tf.Captured
// CHECK: tf.Fetched
// CHECK: tf.Kept
// CHECK: tf.ConfigureTPUEmbedding
func.func @edges(%x: !t) -> !t {
  %0 = tf_executor.graph {
    %first = tf_executor.island wraps "tf.ByControl"() : () -> ()
    %a, %ca = tf_executor.island wraps "tf.Captured"() : () -> !t
    %b, %cb = tf_executor.island(%first) {
      %r = "tf_device.cluster"() ({ tf_device.return %a : !t }) : () -> !t
      tf_executor.yield %r : !t
    }
    %c, %cc = tf_executor.island(%cb) wraps "tf.Dead"(%b) : (!t) -> !t
    %d = tf_executor.island wraps "tf.Dead"(%c) : (!t) -> ()
    %target = tf_executor.island wraps "tf.Fetched"() : () -> ()
    %e = tf_executor.island wraps "tf.Kept"() : () -> ()
    %f = tf_executor.island wraps "tf.ConfigureTPUEmbedding"() {config = ""} : () -> ()
    tf_executor.fetch %b, %target : !t, !tf_executor.control
  }
  return %0 : !t
}

// A loop stays or goes as a whole.
// CHECK-LABEL: @loops
// CHECK-NEXT: graph
// CHECK-NEXT: NextIteration.Source
// CHECK-NEXT: tf.Step
// CHECK-NEXT: NextIteration.Sink
// CHECK-NEXT: fetch
func.func @loops() -> !t {
  %0 = tf_executor.graph {
    %a:3 = tf_executor.NextIteration.Source : !t
    %b:3 = tf_executor.NextIteration.Source : !t
    %next_a:2 = tf_executor.island wraps "tf.Step"(%a#0) : (!t) -> !t
    %next_b:2 = tf_executor.island wraps "tf.Dead"(%b#0) : (!t) -> !t
    tf_executor.NextIteration.Sink [%a#1] %next_a#0 : !t
    tf_executor.NextIteration.Sink [%b#1] %next_b#0 : !t
    tf_executor.fetch %a#0 : !t
  }
  return %0 : !t
}

// CHECK-LABEL: @colocation
// CHECK: "tf.A"() :
// CHECK: "tf.B"() {_class = ["loc:@a", "loc:@outside"]}
func.func @colocation() {
  tf_executor.graph {
    %gone = tf_executor.island wraps "tf.Dead"() : () -> () loc("gone@colocation")
    %a = tf_executor.island wraps "tf.A"() {_class = ["loc:@gone"]} : () -> () loc("a")
    %b = tf_executor.island(%a) wraps "tf.B"() {_class = ["loc:@a", "loc:@gone", "loc:@outside"]} : () -> ()
    tf_executor.fetch %b : !tf_executor.control
  }
  return
}

// CHECK-LABEL: @colocation_without_names
// CHECK: "tf.B"() {_class = ["loc:@v"]}
func.func @colocation_without_names() {
  tf_executor.graph {
    %gone = tf_executor.island wraps "tf.Dead"() : () -> ()
    %v:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<!t>>
    %b = tf_executor.island(%v#1) wraps "tf.B"() {_class = ["loc:@gone", "loc:@v"]} : () -> ()
    tf_executor.fetch %b : !tf_executor.control
  }
  return
}

// A whole graph.
// CHECK-LABEL: @main
// CHECK: tf.Unfetched
func.func @main() {
  tf_executor.graph {
    %0 = tf_executor.island wraps "tf.Unfetched"() : () -> ()
    tf_executor.fetch
  }
  return
}

// -----

// CHECK-LABEL: @main
func.func @main() attributes {tf.entry_function = {inputs = "", outputs = ""}} {
  tf_executor.graph {
    %0 = tf_executor.island wraps "tf.Dead"() : () -> ()
    tf_executor.fetch
  }
  return
}

// -----

// CHECK-LABEL: @main
module attributes {tf_saved_model.semantics} {
  func.func @main() attributes {tf_saved_model.exported_names = ["main"]} {
    tf_executor.graph {
      %0 = tf_executor.island wraps "tf.Dead"() : () -> ()
      tf_executor.fetch
    }
    return
  }
}
