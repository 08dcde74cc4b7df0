// RUN: tfx-opt %s -canonicalize -cse | FileCheck %s

// CHECK-LABEL: @plain_copies
// CHECK-NEXT: return %arg0
func.func @plain_copies(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Identity"(%x) {device = ""} : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Cast"(%0) {Truncate = false} : (tensor<2xf32>) -> tensor<2xf32>
  %2:2 = "tf.IdentityN"(%1, %x) : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  "tf.NoOp"() : () -> ()
  return %2#0 : tensor<2xf32>
}

// CHECK-LABEL: @a_copy_to_another_device
// CHECK-NEXT: "tf.Identity"
func.func @a_copy_to_another_device(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Identity"(%x) {device = "GPU"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @effects_from_the_table
// CHECK-NEXT: %[[COSH:.*]] = "tf.Cosh"
// CHECK-COUNT-2: "tf.RandomUniform"
// CHECK-COUNT-2: "tf.InNoRegistry"
// CHECK-NEXT: return %[[COSH]], %[[COSH]]
func.func @effects_from_the_table(%x: tensor<f32>, %s: tensor<0xi32>) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
  %0 = "tf.Cosh"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Cosh"(%x) : (tensor<f32>) -> tensor<f32>
  %dead = "tf.Sinh"(%x) : (tensor<f32>) -> tensor<f32>
  %2 = "tf.RandomUniform"(%s) : (tensor<0xi32>) -> tensor<f32>
  %3 = "tf.RandomUniform"(%s) : (tensor<0xi32>) -> tensor<f32>
  %4 = "tf.InNoRegistry"(%x) : (tensor<f32>) -> tensor<f32>
  %5 = "tf.InNoRegistry"(%x) : (tensor<f32>) -> tensor<f32>
  return %0, %1, %2, %3 : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @constants_merge_on_one_device
// CHECK-DAG: %[[A:.*]] = "tf.Const"{{.*}}"A"
// CHECK-DAG: %[[B:.*]] = "tf.Const"{{.*}}"B"
// CHECK-NEXT: return %[[A]], %[[B]], %[[A]]
func.func @constants_merge_on_one_device() -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %0 = "tf.Const"() {device = "A", value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %1 = "tf.Const"() {device = "B", value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %2 = "tf.Const"() {device = "A", value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  return %0, %1, %2 : tensor<f32>, tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @branches_on_constants
// CHECK-NEXT: Call"(%arg0) {{.*}}f = @second
// CHECK-NEXT: Call"({{.*}}f = @second
// CHECK-NEXT: "tf.Cosh"
// CHECK-NEXT: return
func.func @branches_on_constants(%x: tensor<f32>) -> tensor<f32> {
  %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  %0 = "tf.If"(%no, %x) {then_branch = @first, else_branch = @second, is_stateless = true} : (tensor<i1>, tensor<f32>) -> tensor<f32>
  // An index out of range takes the last branch.
  %index = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %1 = "tf.Case"(%index, %0) {branches = [@first, @second], is_stateless = true} : (tensor<i32>, tensor<f32>) -> tensor<f32>
  %2 = "tf.IfRegion"(%no) ({
    "tf.Yield"(%x) : (tensor<f32>) -> ()
  }, {
    %3 = "tf.Cosh"(%1) : (tensor<f32>) -> tensor<f32>
    "tf.Yield"(%3) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return %2 : tensor<f32>
}
func.func private @first(tensor<f32>) -> tensor<f32>
func.func private @second(tensor<f32>) -> tensor<f32>

// CHECK-LABEL: @static_shapes
// CHECK-NEXT: dense<3> : tensor<i32>
// CHECK-NEXT: return
func.func @static_shapes(%x: tensor<2x3xf32>) -> tensor<i32> {
  %one = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %two = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %0 = "tf.Shape"(%x) : (tensor<2x3xf32>) -> tensor<2xi32>
  %1 = "tf.StridedSlice"(%0, %one, %two, %one) {shrink_axis_mask = 1} : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
  return %1 : tensor<i32>
}

// CHECK-LABEL: @nothing_grows_much
// CHECK: "tf.Range"
func.func @nothing_grows_much() -> tensor<?xi32> {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %many = "tf.Const"() {value = dense<1000000> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Range"(%one, %many, %one) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// CHECK-LABEL: @relay_in_a_graph
// CHECK: %[[FIRST:.*]] = tf_executor.island wraps "tf.First"
// CHECK-NEXT: tf_executor.island(%[[FIRST]]) wraps "tf.Second"
// CHECK-NEXT: tf_executor.island(%[[FIRST]]) wraps "tf.NoOp"
func.func @relay_in_a_graph() {
  tf_executor.graph {
    %0 = tf_executor.island wraps "tf.First"() : () -> ()
    %1 = tf_executor.island(%0) wraps "tf.NoOp"() : () -> ()
    %2 = tf_executor.island(%1) wraps "tf.Second"() : () -> ()
    %3 = tf_executor.island(%0) wraps "tf.NoOp"() : () -> () loc("train")
    tf_executor.fetch %2 : !tf_executor.control
  }
  return
}
