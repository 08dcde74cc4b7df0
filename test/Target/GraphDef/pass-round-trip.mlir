// With no graph passes, what a GraphDef cannot hold comes back too, and TensorFlow is not needed.
// RUN: env TFX_GRAPH_RUNNER=/missing tfx-opt %s -run-tf-graph-optimization -o %t
// RUN: tfx-opt %s | diff - %t
// RUN: tfx-opt %s -run-tf-graph-optimization --graph-passes= | diff - %t

!handle = tensor<!tf_type.resource<tensor<2xf32>>>
module attributes {tf.devices = ["CPU"], tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<2xf32>, value = dense<-0.0> : tensor<2xf32>} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"]} {
    tf_executor.graph {}
    return
  }
  func.func @serve(%x: tensor<?xf32> {tf_saved_model.index_path = ["x"]}, %v: !handle {tf_saved_model.bound_input = @v})
      -> (tensor<?xf32> {tf_saved_model.index_path = ["y"]})
      attributes {note, tf.entry_function = {control_outputs = "store", inputs = "x:0", outputs = "y:0"}, tf_saved_model.exported_names = ["serve"]} {
    "tfl.call_once"() {session_init_function = "init"} : () -> ()
    %0 = tf_executor.graph {
      %y:2 = tf_executor.island wraps "tf.LegacyCall"(%x) {device = "", f = @negate} : (tensor<?xf32>) -> tensor<?xf32> loc("y")
      %store = tf_executor.island wraps "tf.AssignVariableOp"(%v, %y#0) {_class = ["loc:@gone"], device = "/device:CPU:0", validate_shape = true} : (!handle, tensor<?xf32>) -> () loc("store")
      tf_executor.fetch %y#0, %store : tensor<?xf32>, !tf_executor.control
    }
    return %0 : tensor<?xf32>
  }
  func.func private @negate(%x: tensor<?xf32> {tf._user_specified_name = "x"}) -> tensor<?xf32> attributes {tf._noinline = true} {
    %0 = tf_executor.graph {
      %y:2 = tf_executor.island wraps "tf.Neg"(%x) {device = ""} : (tensor<?xf32>) -> tensor<?xf32>
      tf_executor.fetch %y#0 : tensor<?xf32>
    }
    return %0 : tensor<?xf32>
  }
}
