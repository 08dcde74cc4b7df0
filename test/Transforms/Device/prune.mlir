// Each Identity that must stay has the attribute `stays`; no other may be left.
// RUN: tfx-opt %s -tf-tpu-identity-pruning -o %t
// RUN: FileCheck %s < %t
// RUN: grep '"tf.Identity' %t | not grep -v stays
// RUN: test $(grep -c 'tf.Identity.*{.*stays' %t) = $(grep -c '^ .*tf.Identity.*{.*stays' %s)

!f = tensor<2xf32>
!handle = tensor<!tf_type.resource>

// CHECK-LABEL: @in_a_cluster
// CHECK: "tf.ReadVariableOp"(%arg1)
// CHECK: "tf.Sub"(%0, %arg0)
func.func @in_a_cluster(%x: !f, %h: !handle, %r: tensor<2x!tf_type.f32ref>) {
  %host = "tf.Identity"(%x) {stays} : (!f) -> !f
  "tf_device.cluster"() ({
    %a = "tf.Identity"(%host) {device = "/device:TPU_REPLICATED_CORE:0"} : (!f) -> !f
    %n:3 = "tf.IdentityN"(%a, %x, %h) {device = ""} : (!f, !f, !handle) -> (!f, !f, !handle)
    %0 = "tf.ReadVariableOp"(%n#2) : (!handle) -> !f
    %1 = "tf.Sub"(%n#0, %n#1) : (!f, !f) -> !f
    %2 = "tf.Identity"(%x) {_XlaSharding = "", stays} : (!f) -> !f
    %3 = "tf.Identity"(%x) {_xla_outside_compilation = "0", stays} : (!f) -> !f
    %4 = "tf.Identity"(%x) {device = "/device:TPU_REPLICATED_CORE:1", stays} : (!f) -> !f
    %5 = "tf.Identity"(%x) {device = "/device:CPU:0", stays} : (!f) -> !f
    %6 = "tf.Identity"(%r) {stays} : (tensor<2x!tf_type.f32ref>) -> !f
    "tf_device.launch"() ({
      %7 = "tf.Identity"(%x) {stays} : (!f) -> !f
      %8 = func.call @only_on_the_host(%7) : (!f) -> !f
      tf_device.return
    }) {device = "TPU_REPLICATED_HOST_0"} : () -> ()
    "tf_device.launch"() ({
      %7 = "tf.Identity"(%x) : (!f) -> !f
      tf_device.return
    }) {device = "TPU_REPLICATED_CORE_0"} : () -> ()
    tf_device.return
  }) {_xla_compile_device_type = "CPU"} : () -> ()
  return
}

func.func private @only_on_the_host(%x: !f) -> !f {
  %0 = "tf.Identity"(%x) {stays} : (!f) -> !f
  return %0 : !f
}

// CHECK-LABEL: @type_changes
// CHECK: "tf.Neg"(%arg0)
func.func @type_changes(%x: !f, %y: tensor<*xf32>) -> !f {
  %c = "tf_device.cluster"() ({
    %0 = "tf.Identity"(%x) : (!f) -> tensor<*xf32>
    %1 = "tf.Neg"(%0) : (tensor<*xf32>) -> tensor<*xf32>
    %2 = func.call @widens(%x) : (!f) -> tensor<*xf32>
    %3 = "tf.Identity"(%y) {stays} : (tensor<*xf32>) -> !f
    tf_device.return %3 : !f
  }) : () -> !f
  return %c : !f
}

func.func private @widens(%x: !f) -> tensor<*xf32> {
  %0 = "tf.Identity"(%x) {stays} : (!f) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

func.func @through_references(%x: !f, %p: tensor<i1>, %k: tensor<i32>) {
  %0 = "tf_device.cluster_func"(%x) {func = @outlined} : (!f) -> !f
  "tf_device.cluster"() ({
    %1 = "tf.If"(%p, %x) {then_branch = @branch, else_branch = @bodiless, is_stateless = true} : (tensor<i1>, !f) -> !f
    %2 = "tf.Case"(%k, %x) {branches = [@recursive], is_stateless = true} : (tensor<i32>, !f) -> !f
    %3 = "tf.While"(%x) {cond = @condition, body = @in_islands, is_stateless = true} : (!f) -> !f
    %4 = "tf.XlaReduce"(%x, %x) <{dimensions_to_reduce = [], reducer = @reducer}> : (!f, !f) -> !f
    "tf.IfRegion"(%p) ({
      %5 = "tf.Identity"(%x) : (!f) -> !f
      "tf.Yield"() : () -> ()
    }, {
      "tf.Yield"() : () -> ()
    }) {is_stateless = true} : (tensor<i1>) -> ()
    tf_device.return
  }) : () -> ()
  return
}

func.func private @bodiless(!f) -> !f

func.func private @outlined(%x: !f) -> !f {
  %0 = "tf.Identity"(%x) : (!f) -> !f
  return %0 : !f
}

func.func private @branch(%x: !f) -> !f {
  %0 = "tf.Identity"(%x) : (!f) -> !f
  return %0 : !f
}

func.func private @reducer(%x: !f) -> !f {
  %0 = "tf.Identity"(%x) : (!f) -> !f
  return %0 : !f
}

func.func private @recursive(%x: !f) -> !f {
  %0 = "tf.Identity"(%x) : (!f) -> !f
  %1 = "tf.PartitionedCall"(%0) {f = @recursive} : (!f) -> !f
  return %1 : !f
}

func.func private @unreached(%x: !f) -> !f {
  %0 = "tf.Identity"(%x) {stays} : (!f) -> !f
  return %0 : !f
}

// The control of this Identity says which way the Switch went.
func.func private @condition(%x: !f) -> tensor<i1> {
  %result = tf_executor.graph {
    %p:2 = tf_executor.island wraps "tf.Flip"() : () -> tensor<i1>
    %switch:3 = tf_executor.Switch %p#0, %p#0 : tensor<i1>
    %pivot:2 = tf_executor.island wraps "tf.Identity"(%switch#1) {stays} : (tensor<i1>) -> tensor<i1>
    %0 = tf_executor.island(%pivot#1) wraps "tf.Mine"() : () -> ()
    tf_executor.fetch %p#0 : tensor<i1>
  }
  return %result : tensor<i1>
}

// CHECK-LABEL: func private @in_islands
// CHECK: %[[FIRST:.*]] = tf_executor.island wraps "tf.First"
// CHECK-NEXT: %[[X:.*]], %[[MADE:.*]] = tf_executor.island wraps "tf.Make"
// CHECK-NEXT: tf_executor.island(%[[FIRST]]) wraps "tf.Neg"(%[[X]])
// CHECK-NEXT: tf_executor.island(%[[FIRST]], %[[MADE]]) wraps "tf.Later"
// CHECK-NEXT: tf_executor.island(%[[FIRST]]) wraps "tf.Identity"(%arg0)
func.func private @in_islands(%x: !f) -> !f {
  %result = tf_executor.graph {
    %first = tf_executor.island wraps "tf.First"() : () -> ()
    %made:2 = tf_executor.island wraps "tf.Make"() : () -> !f
    %ordered:2 = tf_executor.island(%first) wraps "tf.Identity"(%made#0) : (!f) -> !f
    %0:2 = tf_executor.island wraps "tf.Neg"(%ordered#0) : (!f) -> !f
    %1 = tf_executor.island(%ordered#1) wraps "tf.Later"() : () -> ()
    %plain:2 = tf_executor.island wraps "tf.Identity"(%x) : (!f) -> !f
    %last:2 = tf_executor.island(%first) wraps "tf.Identity"(%plain#0) {stays} : (!f) -> !f
    tf_executor.fetch %last#0 : !f
  }
  return %result : !f
}
