// RUN: tfx-opt %s -split-input-file -tf-shape-inference -mlir-print-debuginfo -o %t
// RUN: tfx-opt %t -split-input-file > %t.once
// RUN: FileCheck %s < %t.once
// RUN: tfx-opt %t -split-input-file -tf-shape-inference | diff %t.once -

// A shape with an open batch size passes through integer tensors.
// CHECK-LABEL: @partly_known
// CHECK-SAME: -> (tensor<?x3x2xf32>, tensor<i32>)
// CHECK: "tf.Const"() <{value = dense<3> : tensor<i32>}>
// CHECK: "tf.Const"() <{value = dense<[-1, 3, 2]> : tensor<3xi32>}>
!i = tensor<*xi32>
func.func @partly_known(%x: tensor<?x6xf32>) -> (tensor<*xf32>, !i) {
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %shape = "tf.Shape"(%x) : (tensor<?x6xf32>) -> !i
  %size:2 = "tf.Unpack"(%shape) : (!i) -> (!i, !i)
  %half = "tf.FloorDiv"(%size#1, %two) : (!i, tensor<i32>) -> !i
  %new = "tf.Pack"(%size#0, %half, %two) : (!i, !i, tensor<i32>) -> !i
  %y = "tf.Reshape"(%x, %new) : (tensor<?x6xf32>, !i) -> tensor<*xf32>
  return %y, %half : tensor<*xf32>, !i
}

// -----

// What the file states of an op without a rule narrows later types, but becomes no value.
// CHECK-LABEL: @stated
// CHECK-NOT: _output_shapes
// CHECK: "tf.Relu"({{.*}}) : (tensor<1x4xf32>) -> tensor<1x4xf32>
// CHECK: "tf.Shape"({{.*}}) : (tensor<1x4xf32>) -> tensor<2xi32>
func.func @stated(%x: tensor<2x2xf32>) -> tensor<*xi32> {
  %0 = "tf.Custom"(%x) {_output_shapes = [#tf_type.shape<1x4>]} : (tensor<2x2xf32>) -> tensor<1x4xf32>
  %1 = "tf.Relu"(%0) : (tensor<1x4xf32>) -> tensor<*xf32>
  %2 = "tf.Shape"(%1) : (tensor<*xf32>) -> tensor<*xi32>
  return %2 : tensor<*xi32>
}

// A type that is shown to be wrong goes, and so do those that were derived from it.
// CHECK-LABEL: @stale
// CHECK-SAME: -> tensor<*xf32>
// CHECK: "tf.Softmax"(%0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
func.func @stale(%x: tensor<2x2xf32>) -> tensor<1x4xf32> {
  %0 = "tf.Identity"(%x) : (tensor<2x2xf32>) -> tensor<*xf32>
  %1 = "tf.Softmax"(%0) : (tensor<*xf32>) -> tensor<1x4xf32>
  %2 = "tf.Custom"(%1) : (tensor<1x4xf32>) -> tensor<1x4xf32>
  return %2 : tensor<1x4xf32>
}

// -----

// One copy for each set of shapes. Constants alone make none.
// CHECK-LABEL: @calls
// CHECK-SAME: -> (tensor<2xf32>, tensor<3xf32>, tensor<2xf32>)
// CHECK: f = @scale}
// CHECK: call @[[COPY:scale_shaped_[0-9]]](
// CHECK: f = @scale}
// CHECK: func.func private @scale(%arg0: tensor<2xf32>, %arg1: tensor<f32>) -> tensor<2xf32>
// CHECK: func.func private @[[COPY]](%arg0: tensor<3xf32>, %arg1: tensor<f32>) -> tensor<3xf32>
// CHECK-NOT: func.func private
!t = tensor<*xf32>
func.func @calls(%a: tensor<2xf32>, %b: tensor<3xf32>) -> (!t, !t, !t) {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !t
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> !t
  %0 = "tf.PartitionedCall"(%a, %one) {f = @scale} : (tensor<2xf32>, !t) -> !t
  %vague = "tf.Cast"(%b) : (tensor<3xf32>) -> !t
  %1 = call @scale(%vague, %one) : (!t, !t) -> !t
  %2 = "tf.PartitionedCall"(%a, %two) {f = @scale} : (tensor<2xf32>, !t) -> !t
  return %0, %1, %2 : !t, !t, !t
}
func.func private @scale(%x: !t, %factor: !t) -> !t {
  %0 = "tf.Mul"(%x, %factor) : (!t, !t) -> !t
  return %0 : !t
}

// -----

// A branch that these shapes never take goes, though it could not run. Others are joined.
// CHECK-LABEL: @branches
// CHECK-SAME: -> (tensor<2x3xf32>, tensor<?x3xf32>)
// CHECK-NOT: tf.If"
// CHECK: f = @same}
// CHECK: "tf.IfRegion"
// CHECK-NOT: @add_five_rows
!t = tensor<?x3xf32>
func.func @branches(%x: tensor<2x3xf32>, %p: tensor<i1>) -> (!t, tensor<*xf32>) {
  %fifteen = "tf.Const"() {value = dense<15> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Size"(%x) : (tensor<2x3xf32>) -> tensor<i32>
  %fits = "tf.Equal"(%size, %fifteen) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %0 = "tf.If"(%fits, %x) {then_branch = @add_five_rows, else_branch = @same, is_stateless = true} : (tensor<i1>, tensor<2x3xf32>) -> !t
  %1 = "tf.IfRegion"(%p) ({
    "tf.Yield"(%x) : (tensor<2x3xf32>) -> ()
  }, {
    %rows = "tf.Const"() {value = dense<1.0> : tensor<5x3xf32>} : () -> tensor<5x3xf32>
    "tf.Yield"(%rows) : (tensor<5x3xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<*xf32>
  return %0, %1 : !t, tensor<*xf32>
}
func.func private @same(%x: !t) -> !t { return %x : !t }
func.func private @add_five_rows(%x: !t) -> !t {
  %rows = "tf.Const"() {value = dense<1.0> : tensor<5x3xf32>} : () -> tensor<5x3xf32>
  %0 = "tf.AddV2"(%x, %rows) : (!t, tensor<5x3xf32>) -> !t
  return %0 : !t
}

// -----

// A loop keeps what holds in every iteration: not its counter's first value, nor a size that grows.
// CHECK-LABEL: @loop
// CHECK: shape_invariant{{.*}} -> (tensor<i32>, tensor<?x3xf32>)
// CHECK: @cond(%arg0: tensor<i32>, %arg1: tensor<?x3xf32>) -> tensor<i1>
// CHECK: "tf.Less"
!i = tensor<*xi32>
!t = tensor<*xf32>
func.func @loop(%x: tensor<2x3xf32>) -> (!i, !t) {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0:2 = "tf.While"(%zero, %x) {cond = @cond, body = @body, is_stateless = true} : (tensor<i32>, tensor<2x3xf32>) -> (!i, !t)
  return %0#0, %0#1 : !i, !t
}
func.func private @cond(%i: !i, %x: !t) -> tensor<*xi1> {
  %limit = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Less"(%i, %limit) : (!i, tensor<i32>) -> tensor<*xi1>
  return %0 : tensor<*xi1>
}
func.func private @body(%i: !i, %x: !t) -> (!i, !t) {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.AddV2"(%i, %one) : (!i, tensor<i32>) -> !i
  %twice = "tf.ConcatV2"(%x, %x, %zero) : (!t, !t, tensor<i32>) -> !t
  return %next, %twice : !i, !t
}

// -----

// A list learns its items' shape from the loop that fills it.
// CHECK-LABEL: @list
// CHECK-SAME: -> tensor<4x2x3xf32>
// CHECK: "tf.TensorListReserve"{{.*}} -> tensor<!tf_type.variant<tensor<2x3xf32>>>
!list = tensor<!tf_type.variant<tensor<*xf32>>>
func.func @list(%x: tensor<2x3xf32>, %at: tensor<i32>) -> tensor<*xf32> {
  %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %four = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.TensorListReserve"(%any, %four) : (tensor<i32>, tensor<i32>) -> !list
  %full = "tf.WhileRegion"(%empty) ({
  ^bb0(%list: !list):
    %go = "tf.Decide"() : () -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%list: !list):
    %set = "tf.TensorListSetItem"(%list, %at, %x) : (!list, tensor<i32>, tensor<2x3xf32>) -> !list
    "tf.Yield"(%set) : (!list) -> ()
  }) {is_stateless = false} : (!list) -> !list
  %0 = "tf.TensorListStack"(%full, %any) : (!list, tensor<i32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// The shape of a variable is a fact only while nothing assigns it another.
// CHECK-LABEL: @variables
// CHECK: "tf.Const"() <{value = dense<2> : tensor<i32>}>
// CHECK: "tf.Size"
!two = tensor<!tf_type.resource<tensor<2xf32>>>
!three = tensor<!tf_type.resource<tensor<3xf32>>>
func.func @variables(%kept: !two, %grown: !three, %x: tensor<?xf32>) -> (tensor<i32>, tensor<i32>) {
  %0 = "tf.ReadVariableOp"(%kept) : (!two) -> tensor<*xf32>
  %1 = "tf.Size"(%0) : (tensor<*xf32>) -> tensor<i32>
  %2 = "tf.ReadVariableOp"(%grown) : (!three) -> tensor<3xf32>
  %3 = "tf.Size"(%2) : (tensor<3xf32>) -> tensor<i32>
  "tf.AssignVariableOp"(%grown, %x) : (!three, tensor<?xf32>) -> ()
  return %1, %3 : tensor<i32>, tensor<i32>
}

// -----

// A handle that is picked at run time may be that of any variable that fits.
// CHECK-LABEL: @picked
// CHECK: "tf.ReadVariableOp"(%arg1) {{.*}} -> tensor<*xf32>
// CHECK: "tf.ReadVariableOp"(%arg2) {{.*}} -> tensor<3xf32>
// CHECK: "tf.ReadVariableOp"(%arg3) {{.*}} -> tensor<2xi32>
!two = tensor<!tf_type.resource<tensor<2xf32>>>
!three = tensor<!tf_type.resource<tensor<3xf32>>>
!counts = tensor<!tf_type.resource<tensor<2xi32>>>
func.func @picked(%p: tensor<i1>, %a: !two, %b: !three, %c: !counts, %x: tensor<3xf32>) {
  %handle = "tf.IfRegion"(%p) ({
    "tf.Yield"(%a) : (!two) -> ()
  }, {
    "tf.Yield"(%b) : (!three) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<!tf_type.resource>
  "tf.AssignVariableOp"(%handle, %x) : (tensor<!tf_type.resource>, tensor<3xf32>) -> ()
  %0 = "tf.ReadVariableOp"(%a) : (!two) -> tensor<*xf32>
  %1 = "tf.ReadVariableOp"(%b) : (!three) -> tensor<*xf32>
  %2 = "tf.ReadVariableOp"(%c) : (!counts) -> tensor<*xi32>
  return
}

// -----

// So may one from an op without a rule, or in a function that an unknown op runs.
// CHECK-LABEL: @unseen
// CHECK: "tf.Size"
// CHECK: "tf.Size"
!floats = tensor<!tf_type.resource<tensor<2xf32>>>
!doubles = tensor<!tf_type.resource<tensor<2xf64>>>
!any = tensor<!tf_type.resource>
func.func @unseen(%a: !floats, %b: !doubles, %x: tensor<3xf32>, %y: tensor<3xf64>) -> (tensor<i32>, tensor<i32>) {
  %handle = "tf.Pick"(%a) : (!floats) -> !any
  "tf.AssignVariableOp"(%handle, %x) : (!any, tensor<3xf32>) -> ()
  "tf.Run"(%b, %y) {f = @assign} : (!doubles, tensor<3xf64>) -> ()
  %0 = "tf.ReadVariableOp"(%a) : (!floats) -> tensor<*xf32>
  %1 = "tf.Size"(%0) : (tensor<*xf32>) -> tensor<i32>
  %2 = "tf.ReadVariableOp"(%b) : (!doubles) -> tensor<*xf64>
  %3 = "tf.Size"(%2) : (tensor<*xf64>) -> tensor<i32>
  return %1, %3 : tensor<i32>, tensor<i32>
}
func.func private @assign(%handle: !any, %y: tensor<3xf64>) {
  "tf.AssignVariableOp"(%handle, %y) : (!any, tensor<3xf64>) -> ()
  return
}

// -----

// CHECK-LABEL: @nothing_to_do
// CHECK-NEXT: return %arg0 : tensor<2x3xf32>
!t = tensor<*xf32>
func.func @nothing_to_do(%x: tensor<2x3xf32>) -> !t {
  %shape = "tf.Shape"(%x) : (tensor<2x3xf32>) -> tensor<?xi32>
  %rank = "tf.Rank"(%x) : (tensor<2x3xf32>) -> tensor<i32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %each = "tf.Greater"(%shape, %one) : (tensor<?xi32>, tensor<i32>) -> tensor<*xi1>
  %all = "tf.All"(%each, %zero) : (tensor<*xi1>, tensor<i32>) -> tensor<*xi1>
  "tf.Assert"(%all, %shape) : (tensor<*xi1>, tensor<?xi32>) -> ()
  %order = "tf.Range"(%zero, %rank, %one) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  %0 = "tf.Transpose"(%x, %order) : (tensor<2x3xf32>, tensor<?xi32>) -> !t
  %1 = "tf.Reshape"(%0, %shape) : (!t, tensor<?xi32>) -> !t
  %2 = "tf.EnsureShape"(%1) {shape = #tf_type.shape<?x3>} : (!t) -> !t
  return %2 : !t
}

// CHECK-LABEL: @may_fail
// CHECK: "tf.Assert"
// CHECK: "tf.EnsureShape"{{.*}} -> tensor<2x3xf32>
func.func @may_fail(%x: tensor<?x3xf32>) -> !t {
  %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  "tf.Assert"(%no, %x) : (tensor<i1>, tensor<?x3xf32>) -> ()
  %0 = "tf.EnsureShape"(%x) {shape = #tf_type.shape<2x?>} : (tensor<?x3xf32>) -> !t
  return %0 : !t
}

// -----

// A folded node still waits for what it read, which says if and where it runs. Dead nodes go.
// CHECK-LABEL: @switch
// CHECK-SAME: -> (tensor<2x3xf32>, tensor<i32>)
// CHECK-NOT: tf.MatMul
// CHECK: %[[LIVE:.*]], %[[AFTER:.*]] = tf_executor.island wraps "tf.Neg"
// CHECK: island(%[[AFTER]]) wraps "tf.Const"() <{value = dense<6> : tensor<i32>}>
// CHECK: tf_executor.Merge %[[LIVE]] : (tensor<2x3xf32>)
!t = tensor<*xf32>
func.func @switch(%x: tensor<2x3xf32>) -> (!t, tensor<i32>) {
  %0:2 = tf_executor.graph {
    %no:2 = tf_executor.island wraps "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
    %s:3 = tf_executor.Switch %x, %no#0 : (tensor<2x3xf32>, tensor<i1>) -> (!t, !t, !tf_executor.control)
    %dead:2 = tf_executor.island wraps "tf.MatMul"(%s#1, %s#1) : (!t, !t) -> !t
    %live:2 = tf_executor.island wraps "tf.Neg"(%s#0) : (!t) -> !t
    %size:2 = tf_executor.island wraps "tf.Size"(%live#0) : (!t) -> tensor<i32>
    %m:3 = tf_executor.Merge %dead#0, %live#0 : !t
    tf_executor.fetch %m#0, %size#0 : !t, tensor<i32>
  }
  return %0#0, %0#1 : !t, tensor<i32>
}

// CHECK-LABEL: @frames
// CHECK-SAME: -> tensor<?x3xf32>
func.func @frames(%x: tensor<2x3xf32>) -> !t {
  %0 = tf_executor.graph {
    %next:3 = tf_executor.NextIteration.Source : !t
    %in:2 = tf_executor.Enter %x frame "loop" : (tensor<2x3xf32>) -> (!t, !tf_executor.control)
    %m:3 = tf_executor.Merge %in#0, %next#0 : !t
    %go:2 = tf_executor.island wraps "tf.Decide"(%m#0) : (!t) -> tensor<i1>
    %cond:2 = tf_executor.LoopCond %go#0 : tensor<i1>
    %s:3 = tf_executor.Switch %m#0, %cond#0 : !t
    %out:2 = tf_executor.Exit %s#0 : !t
    %zero:2 = tf_executor.island(%m#2) wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
    %twice:2 = tf_executor.island wraps "tf.ConcatV2"(%s#1, %s#1, %zero#0) : (!t, !t, tensor<i32>) -> !t
    tf_executor.NextIteration.Sink [%next#1] %twice#0 : !t
    tf_executor.fetch %out#0 : !t
  }
  return %0 : !t
}

// -----

// A recursive function, and one that an op calls in its own way, keep their signatures.
// CHECK-LABEL: @unknown_callers
// CHECK: func.func private @again(%arg0: tensor<?xf32>) -> tensor<?xf32>
// CHECK: func.func private @batched(%arg0: tensor<?xf32>) -> tensor<?xf32>
!t = tensor<?xf32>
func.func @unknown_callers(%x: tensor<2xf32>) -> (!t, !t) {
  %0 = "tf.PartitionedCall"(%x) {f = @again} : (tensor<2xf32>) -> !t
  %1 = "tf.BatchFunction"(%x) {f = @batched, operandSegmentSizes = array<i32: 1, 0>, num_batch_threads = 1, max_batch_size = 4, batch_timeout_micros = 1} : (tensor<2xf32>) -> !t
  return %0, %1 : !t, !t
}
func.func private @again(%x: !t) -> !t {
  %0 = call @again(%x) : (!t) -> !t
  return %0 : !t
}
func.func private @batched(%x: !t) -> !t { return %x : !t }

// -----

// The kernel works one open size out by itself, but not two, and not beside a size of 0.
// CHECK-LABEL: @settled_sizes
// CHECK: %[[SIZES:.*]] = "tf.Const"() <{value = dense<[-1, 2, 3]>
// CHECK: "tf.Reshape"(%arg0, %[[SIZES]])
// CHECK-COUNT-2: "tf.Pack"
func.func @settled_sizes(%x: tensor<?x6xf32>, %n: tensor<i32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  %0 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %2 = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %3 = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Pack"(%n, %2, %3) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3xi32>
  %a = "tf.Reshape"(%x, %one) : (tensor<?x6xf32>, tensor<3xi32>) -> tensor<*xf32>
  %two = "tf.Pack"(%n, %n, %3) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3xi32>
  %b = "tf.Reshape"(%x, %two) : (tensor<?x6xf32>, tensor<3xi32>) -> tensor<*xf32>
  %none = "tf.Pack"(%n, %0) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %c = "tf.Reshape"(%x, %none) : (tensor<?x6xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %a, %b, %c : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}
