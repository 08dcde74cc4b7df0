// RUN: tfx-opt %s -split-input-file -tfx-set-input-shapes=shapes=x:2x? | FileCheck %s \
// RUN:   --implicit-check-not='_shapes ='
// RUN: not tfx-opt %s -split-input-file -tfx-set-input-shapes=shapes=y:2x3 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not tfx-opt %s -split-input-file -tfx-set-input-shapes=shapes=x:2x4 2>&1 | FileCheck %s --check-prefix=SIZE
// RUN: not tfx-opt %s -split-input-file -tfx-set-input-shapes=shapes=x: 2>&1 | FileCheck %s --check-prefix=RANK
// RUN: not tfx-opt %s -split-input-file -tfx-set-input-shapes=shapes=x:2xx3 2>&1 | FileCheck %s --check-prefix=SYNTAX
// RUN: not tfx-opt %s -split-input-file -tfx-set-input-shapes=shapes=x 2>&1 | FileCheck %s --check-prefix=SYNTAX

// NAME-COUNT-3: .mlir:{{.*}} error: there is no input 'y'; the inputs are x
// SIZE-COUNT-3: .mlir:{{.*}} error: the shape of 'x' cannot be that of 'tensor<2x4xf32>': the model has 'tensor<?x3xf32>'
// RANK: error: the shape of 'x' cannot be that of 'tensor<f32>'
// SYNTAX: is not a name and a shape

!t = tensor<?x3xf32>

// By signature key, through islands and calls. The types take the place of the attributes.
// CHECK-LABEL: @serve(%arg0: tensor<2x3xf32> {tf_saved_model.index_path
// CHECK-SAME: -> (tensor<2x3xi32>
// CHECK: "tf.Identity"(%arg0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK: "tf.Neg"({{.*}}) : (tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK: @once(%arg0: tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: return
// CHECK: @twice(%arg0: tensor<2x3xf32>)
module attributes {tf_saved_model.semantics} {
  func.func @serve(%x: !t {tf._output_shapes = [#tf_type.shape<?x3>], tf_saved_model.index_path = ["x"]})
      -> (tensor<?x3xi32> {tf_saved_model.index_path = []})
      attributes {tf._input_shapes = [#tf_type.shape<?x3>], tf_saved_model.exported_names = ["serve"]} {
    %0 = tf_executor.graph {
      %a:2 = tf_executor.island wraps "tf.Identity"(%x) {_output_shapes = [#tf_type.shape<?x3>]} : (!t) -> !t
      %b:2 = tf_executor.island wraps "tf.Neg"(%a#0) {_output_shapes = [#tf_type.shape<*>]} : (!t) -> !t
      %c:2 = tf_executor.island wraps "tf.PartitionedCall"(%a#0) {f = @once} : (!t) -> !t
      %d = tf_executor.island wraps "tf.PartitionedCall"(%a#0) {f = @twice} : (!t) -> ()
      %e = tf_executor.island wraps "tf.PartitionedCall"(%b#0) {f = @twice} : (!t) -> ()
      %f:2 = tf_executor.island wraps "tf.Cast"(%a#0) : (!t) -> tensor<?x3xi32>
      tf_executor.fetch %f#0 : tensor<?x3xi32>
    }
    return %0 : tensor<?x3xi32>
  }
  func.func private @once(%x: !t) -> !t {
    %0 = "tf.Shape"(%x) {_output_shapes = [#tf_type.shape<2>]} : (!t) -> tensor<2xi32>
    return %x : !t
  }
  func.func private @twice(%x: !t) { return }
}

// -----

// By the name of a feed. `func.call` needs exact types, and a declaration keeps its own.
// CHECK-LABEL: @main(%arg0: tensor<2x3xf32>)
// CHECK: "tf.While"(%arg0){{.*}} -> tensor<2x3xf32>
// CHECK: %[[CAST:.*]] = "tf.Cast"(%arg0)
// CHECK: call @exact(%[[CAST]])
// CHECK: @body(%arg0: tensor<2x3xf32>)
!t = tensor<?x3xf32>
func.func @main(%x: !t) attributes {tf.entry_function = {inputs = "x:0"}} {
  %0 = "tf.While"(%x) {cond = @cond, body = @body, is_stateless = false} : (!t) -> !t
  call @exact(%x) : (!t) -> ()
  return
}
func.func private @cond(%x: !t) -> tensor<i1> {
  %0 = "tf.Decide"(%x) : (!t) -> tensor<i1>
  return %0 : tensor<i1>
}
func.func private @body(%x: !t) -> !t { return %x : !t }
func.func private @exact(%x: !t)

// -----

// A Placeholder of a whole graph.
// CHECK-LABEL: @main()
// CHECK: "tf.Placeholder"() {shape = #tf_type.shape<2x3>} : () -> tensor<2x3xf32>
func.func @main() {
  tf_executor.graph {
    %x:2 = tf_executor.island wraps "tf.Placeholder"() {shape = #tf_type.shape<?x3>} : () -> tensor<?x3xf32> loc(fused["x", "graph.mlir":1:1])
    tf_executor.fetch
  }
  return
}
