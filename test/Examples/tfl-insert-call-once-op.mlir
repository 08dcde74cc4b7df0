// RUN: tfx-opt %s -tfl-insert-call-once-op | FileCheck %s
// CHECK: @serve
// CHECK-NEXT: "tfl.call_once"() <{session_init_function = "init"}>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"]} {
    return
  }
  func.func @serve() attributes {tf.entry_function = {}, tf_saved_model.exported_names = ["serve"]} {
    return
  }
}
