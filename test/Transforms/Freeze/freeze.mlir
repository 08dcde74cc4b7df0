// RUN: tfx-opt %s -split-input-file -tf-saved-model-freeze-global-tensors | FileCheck %s --implicit-check-not=tf_type.resource --implicit-check-not=global_tensor

// One constant serves all reads. A read's own device and type survive, and the side tables follow.
// CHECK-LABEL: @reads(%arg0: tensor<2xf32> {{.*}}tf._input_shapes = [#tf_type.shape<2>], tf.entry_function = {inputs = "x:0"}
// CHECK-NEXT: %cst = "tf.Const"() <{value = dense<[1.000000e+00, 2.000000e+00]>
// CHECK-NEXT: %0 = "tf.Identity"(%cst) {device = "GPU"}
// CHECK-NEXT: %1 = "tf.Identity"(%cst) : (tensor<2xf32>) -> tensor<*xf32>
// CHECK-NEXT: return %cst, %0, %1
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", tf_saved_model.exported_names = ["a"], type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "b", type = !f, value = dense<[3.0, 4.0]> : !f} : () -> ()
  func.func @reads(%x: !f {tf_saved_model.index_path = [0]}, %a: !handle {tf_saved_model.bound_input = @a}, %b: !handle {tf_saved_model.bound_input = @b}) -> (!f {tf_saved_model.index_path = [0]}, !f {tf_saved_model.index_path = [1]}, tensor<*xf32> {tf_saved_model.index_path = [2]})
      attributes {tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<>, #tf_type.shape<>], tf.entry_function = {inputs = "x:0,a:0,b:0"}, tf_saved_model.exported_names = ["reads"]} {
    %cast = "tf.Cast"(%a) : (!handle) -> !bare
    %n:2 = "tf.IdentityN"(%cast, %a) : (!bare, !handle) -> (!bare, !handle)
    %same = "tf.Identity"(%a) : (!handle) -> !handle
    %0 = "tf.ReadVariableOp"(%n#0) : (!bare) -> !f
    %1 = "tf.ReadVariableOp"(%same) {device = "GPU"} : (!handle) -> !f
    %2 = "tf.ReadVariableOp"(%n#1) : (!handle) -> tensor<*xf32>
    return %0, %1, %2 : !f, !f, tensor<*xf32>
  }
}

// -----

// CHECK-LABEL: @other_reads
// CHECK-NEXT: %cst = "tf.Const"() <{value = dense<[1.000000e+00, 2.000000e+00]>
// CHECK: "tf.GatherV2"(%cst, %arg0
// CHECK-NEXT: dense<2> : tensor<1xi64>
// CHECK-NEXT: dense<true>
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  func.func @other_reads(%i: tensor<i32> {tf_saved_model.index_path = [0]}, %a: !handle {tf_saved_model.bound_input = @a}) -> (tensor<f32> {tf_saved_model.index_path = [0]}, tensor<1xi64> {tf_saved_model.index_path = [1]}, tensor<i1> {tf_saved_model.index_path = [2]})
      attributes {tf_saved_model.exported_names = ["other_reads"]} {
    %h = "tf.Cast"(%a) : (!handle) -> !bare
    %0 = "tf.ResourceGather"(%h, %i) : (!bare, tensor<i32>) -> tensor<f32>
    %1 = "tf.VariableShape"(%h) : (!bare) -> tensor<1xi64>
    %2 = "tf.VarIsInitializedOp"(%h) : (!bare) -> tensor<i1>
    return %0, %1, %2 : tensor<f32>, tensor<1xi64>, tensor<i1>
  }
}

// -----

// One copy for each distinct binding, shared by all exported functions.
// CHECK-LABEL: @two_bindings
// CHECK-NEXT: call @read()
// CHECK-NEXT: "tf_device.cluster_func"() <{func = @read_frozen_1}>
// CHECK-NEXT: "tf.Case"(%arg0) <{branches = [@read, @read]
// CHECK-LABEL: @second_export
// CHECK-NEXT: "tf.If"(%arg0) <{else_branch = @read_frozen_1, is_stateless = false, then_branch = @read_frozen_1}>
// CHECK: func private @read()
// CHECK-NEXT: dense<[1.000000e+00, 2.000000e+00]>
// CHECK: func private @read_frozen_1()
// CHECK-NEXT: dense<[3.000000e+00, 4.000000e+00]>
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "b", type = !f, value = dense<[3.0, 4.0]> : !f} : () -> ()
  func.func @two_bindings(%k: tensor<i32> {tf_saved_model.index_path = [0]}, %a: !handle {tf_saved_model.bound_input = @a}, %b: !handle {tf_saved_model.bound_input = @b})
      attributes {tf_saved_model.exported_names = ["two_bindings"]} {
    %0 = func.call @read(%a) : (!handle) -> !f
    %1 = "tf_device.cluster_func"(%b) {func = @read} : (!handle) -> !f
    %2 = "tf.Case"(%k, %a) {branches = [@read, @read], is_stateless = false} : (tensor<i32>, !handle) -> !f
    return
  }
  func.func @second_export(%p: tensor<i1> {tf_saved_model.index_path = [0]}, %b: !handle {tf_saved_model.bound_input = @b})
      attributes {tf_saved_model.exported_names = ["second_export"]} {
    %0 = "tf.If"(%p, %b) {then_branch = @read, else_branch = @read, is_stateless = false} : (tensor<i1>, !handle) -> !f
    return
  }
  func.func private @read(%h: !handle) -> !f {
    %v = "tf.ReadVariableOp"(%h) : (!handle) -> !f
    return %v : !f
  }
}

// -----

// CHECK-LABEL: @batched
// CHECK-NEXT: "tf.BatchFunction"(%arg0, %arg0) <{f = @scale, operandSegmentSizes = array<i32: 1, 1>}>
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg0, %arg0) <{f = @scale}> {_read_only_resource_inputs = []}
// CHECK: func private @scale(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> tensor<2xf32> attributes {tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<?>]}
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  func.func @batched(%x: !f {tf_saved_model.index_path = [0]}, %a: !handle {tf_saved_model.bound_input = @a})
      attributes {tf_saved_model.exported_names = ["batched"]} {
    %0 = "tf.BatchFunction"(%x, %a, %x) {f = @scale, operandSegmentSizes = array<i32: 1, 2>} : (!f, !handle, !f) -> !f
    %1 = "tf.StatefulPartitionedCall"(%x, %a, %x) {_read_only_resource_inputs = [1], f = @scale} : (!f, !handle, !f) -> !f
    return
  }
  func.func private @scale(%x: !f, %h: !handle, %y: !f) -> !f attributes {tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<>, #tf_type.shape<?>]} {
    %v = "tf.ReadVariableOp"(%h) : (!handle) -> !f
    %0 = func.call @bodiless(%v) : (!f) -> !f
    return %0 : !f
  }
  func.func private @bodiless(!f) -> !f
}

// -----

// A handle comes back through recursion and block arguments, and the two do not get mixed up.
// CHECK-LABEL: @returned
// CHECK: dense<[3.000000e+00, 4.000000e+00]>
// CHECK: func private @second(%arg0: i1) {
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "b", type = !f, value = dense<[3.0, 4.0]> : !f} : () -> ()
  func.func @returned(%a: !handle {tf_saved_model.bound_input = @a}, %b: !handle {tf_saved_model.bound_input = @b}) -> (!f {tf_saved_model.index_path = [0]})
      attributes {tf_saved_model.exported_names = ["returned"]} {
    %p = arith.constant true
    %h = func.call @second(%p, %a, %b) : (i1, !handle, !handle) -> !handle
    %v = "tf.ReadVariableOp"(%h) : (!handle) -> !f
    return %v : !f
  }
  func.func private @second(%p: i1, %g: !handle, %h: !handle) -> !handle {
    cf.cond_br %p, ^again(%g : !handle), ^done(%h : !handle)
    ^again(%same: !handle):
    %0 = func.call @second(%p, %same, %h) : (i1, !handle, !handle) -> !handle
    cf.br ^done(%0 : !handle)
    ^done(%result: !handle):
    return %result : !handle
  }
}

// -----

// CHECK-LABEL: @loops
// CHECK-NEXT: %0 = "tf.While"(%arg0) <{body = @step, cond = @more, is_stateless = false}> {_num_original_outputs = 1 : i64, output_shapes = [#tf_type.shape<2>]}
// CHECK-NEXT: "tf.WhileRegion"(%0)
// CHECK: dense<[3.000000e+00, 4.000000e+00]>
// CHECK: dense<[1.000000e+00, 2.000000e+00]>
// CHECK: func private @step(%arg0: tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: dense<[1.000000e+00, 2.000000e+00]>
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "b", type = !f, value = dense<[3.0, 4.0]> : !f} : () -> ()
  func.func @loops(%x: !f {tf_saved_model.index_path = [0]}, %a: !handle {tf_saved_model.bound_input = @a}, %b: !handle {tf_saved_model.bound_input = @b}) -> (!f {tf_saved_model.index_path = [0]})
      attributes {tf_saved_model.exported_names = ["loops"]} {
    %w:2 = "tf.While"(%a, %x) {_num_original_outputs = 2, body = @step, cond = @more, is_stateless = false, output_shapes = [#tf_type.shape<>, #tf_type.shape<2>]} : (!handle, !f) -> (!handle, !f)
    %r:2 = "tf.WhileRegion"(%b, %w#1) ({
    ^cond(%h: !handle, %y: !f):
      %go = "tf.Flip"() : () -> tensor<i1>
      "tf.Yield"(%go, %h, %y) : (tensor<i1>, !handle, !f) -> ()
    }, {
    ^body(%h: !handle, %y: !f):
      %v = "tf.ReadVariableOp"(%h) : (!handle) -> !f
      "tf.Yield"(%h, %v) : (!handle, !f) -> ()
    }) {is_stateless = false} : (!handle, !f) -> (!handle, !f)
    %after = "tf.ReadVariableOp"(%w#0) : (!handle) -> !f
    return %after : !f
  }
  func.func private @more(%h: !handle, %x: !f) -> tensor<i1> {
    %go = "tf.Flip"() : () -> tensor<i1>
    return %go : tensor<i1>
  }
  func.func private @step(%h: !handle, %x: !f) -> (!handle, !f) {
    %v = "tf.ReadVariableOp"(%h) : (!handle) -> !f
    return %h, %v : !handle, !f
  }
}

// -----

// CHECK-LABEL: @both_branches
// CHECK-NEXT: %cst = "tf.Const"
// CHECK-NEXT: "tf.IfRegion"
// CHECK-COUNT-2: "tf.Yield"(%cst)
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  func.func @both_branches(%p: tensor<i1> {tf_saved_model.index_path = [0]}, %a: !handle {tf_saved_model.bound_input = @a})
      attributes {tf_saved_model.exported_names = ["both_branches"]} {
    %0 = "tf.IfRegion"(%p) ({
      %v = "tf.ReadVariableOp"(%a) : (!handle) -> !f
      "tf.Yield"(%v) : (!f) -> ()
    }, {
      %v = "tf.ReadVariableOp"(%a) : (!handle) -> !f
      "tf.Yield"(%v) : (!f) -> ()
    }) {is_stateless = false} : (tensor<i1>) -> !f
    return
  }
}

// -----

// The order that went through the handle's island survives, and no island is left empty.
// CHECK-LABEL: @islands
// CHECK: %[[FIRST:.*]] = tf_executor.island wraps "tf.First"
// CHECK-NEXT: %[[COPY:.*]] = tf_executor.island(%[[FIRST]]) wraps "tf.NoOp"
// CHECK-NEXT: %[[A:.*]], %[[READ:.*]] = tf_executor.island(%[[COPY]]) wraps "tf.Const"() <{value = dense<[1.000000e+00, 2.000000e+00]>{{.*}} {device = "CPU"}
// CHECK-NEXT: %[[B:.*]], %{{.*}} = tf_executor.island wraps "tf.Const"() <{value = dense<[3.000000e+00, 4.000000e+00]>
// CHECK-NEXT: %{{.*}}, %[[KEPT:.*]] = tf_executor.island wraps "tf.Identity"(%[[B]])
// CHECK-NEXT: tf_executor.fetch %[[A]], %[[B]], %[[READ]], %[[KEPT]]
!f = tensor<2xf32>
!handle = tensor<!tf_type.resource<!f>>
!bare = tensor<*x!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = !f, value = dense<[1.0, 2.0]> : !f} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "b", type = !f, value = dense<[3.0, 4.0]> : !f} : () -> ()
  func.func @islands(%a: !handle {tf_saved_model.bound_input = @a}, %b: !handle {tf_saved_model.bound_input = @b})
      attributes {tf_saved_model.exported_names = ["islands"]} {
    %0:2 = tf_executor.graph {
      %first = tf_executor.island wraps "tf.First"() : () -> ()
      %h:2 = tf_executor.island(%first) wraps "tf.Identity"(%a) : (!handle) -> !handle
      %1:2 = tf_executor.island wraps "tf.ReadVariableOp"(%h#0) {device = "CPU"} : (!handle) -> !f
      %g:2 = tf_executor.island wraps "tf.Identity"(%b) : (!handle) -> !handle
      %2:2 = tf_executor.island wraps "tf.ReadVariableOp"(%g#0) : (!handle) -> !f
      %3:2 = tf_executor.island wraps "tf.ReadVariableOp"(%b) : (!handle) -> !f
      tf_executor.fetch %1#0, %2#0, %1#1, %3#1 : !f, !f, !tf_executor.control, !tf_executor.control
    }
    return
  }
}
