// RUN: tfx-opt %s | tfx-opt | FileCheck %s
// RUN: tfx-opt %s -mlir-print-op-generic -mlir-print-debuginfo | tfx-opt | FileCheck %s
// RUN: tfx-opt %s -emit-bytecode | tfx-opt | FileCheck %s
// Bytecode that the first release wrote from this file must stay readable.
// RUN: tfx-opt %S/Inputs/saved-model.v1.mlirbc | FileCheck %s

module attributes {tf_saved_model.semantics} {
  // CHECK: "tf_saved_model.session_initializer"() <{initializers = [@init]}>
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  // CHECK: "tf_saved_model.asset"() <{filename = "words.txt", sym_name = "words"}>
  "tf_saved_model.asset"() {filename = "words.txt", sym_name = "words"} : () -> ()
  // CHECK: "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "v", type = tensor<?xf32>, value = dense<1.000000e+00> : tensor<2xf32>}>
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<?xf32>, value = dense<1.0> : tensor<2xf32>} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"], tf_saved_model.initializer_type = "init_op"} {
    return
  }
  // CHECK: @serve({{.*}} {tf_saved_model.index_path = [0, "x"]}, {{.*}} {tf_saved_model.bound_input = @v})
  func.func @serve(%x: tensor<f32> {tf_saved_model.index_path = [0, "x"]},
                   %v: tensor<!tf_type.resource<tensor<?xf32>>> {tf_saved_model.bound_input = @v})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    // CHECK: "tfl.call_once"() <{session_init_function = "init"}>
    "tfl.call_once"() <{session_init_function = "init"}> : () -> ()
    // CHECK: "tf_device.launch"() <{device = "CPU"}>
    "tf_device.launch"() ({
      tf_executor.graph {
        // CHECK: tf_executor.Enter %{{.*}} frame "loop" constant
        %0:2 = tf_executor.Enter %x frame "loop" constant : tensor<f32>
        // CHECK: wraps "tf.AssignVariableOp"(%{{.*}}) <{validate_shape = true}>
        %1 = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) {validate_shape = true} : (tensor<!tf_type.resource<tensor<?xf32>>>, tensor<f32>) -> ()
      }
      tf_device.return
    }) {device = "CPU"} : () -> ()
    return
  }
}
