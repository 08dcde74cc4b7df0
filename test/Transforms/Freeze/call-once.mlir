// RUN: tfx-opt %s -split-input-file -tfl-insert-call-once-op -verify-diagnostics -o %t
// RUN: FileCheck %s --implicit-check-not=call_once < %t
// RUN: tfx-opt %t -split-input-file -tfl-insert-call-once-op | FileCheck %s --implicit-check-not=call_once

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@tables, @restore, @last]} : () -> ()
  func.func @tables() attributes {tf.entry_function = {}, tf_saved_model.exported_names = ["tables"], tf_saved_model.initializer_type = "init_op"} {
    func.call @helper() : () -> ()
    return
  }
  func.func @restore() attributes {tf_saved_model.exported_names = ["restore"], tf_saved_model.initializer_type = "restore_op"} { return }
  func.func @last() attributes {tf_saved_model.exported_names = ["last"]} { return }
  func.func private @helper() attributes {tf.entry_function = {}} { return }
  func.func private @bodiless() attributes {tf.entry_function = {}}

  // CHECK-LABEL: @serve
  // CHECK-NEXT: "tfl.call_once"() <{session_init_function = "restore"}>
  // CHECK-NEXT: "tfl.call_once"() <{session_init_function = "tables"}>
  // CHECK-NEXT: "tfl.call_once"() <{session_init_function = "last"}>
  // CHECK-NEXT: tf_executor.graph
  func.func @serve() attributes {tf.entry_function = {}, tf_saved_model.exported_names = ["serve"]} {
    "tfl.call_once"() <{session_init_function = "last"}> : () -> ()
    tf_executor.graph {}
    return
  }

  // expected-warning @+1 {{exported but has no tf.entry_function}}
  func.func @no_entry() attributes {tf_saved_model.exported_names = ["no_entry"]} { return }
}

// -----

// CHECK-LABEL: @empty_list
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = []} : () -> ()
  func.func @empty_list() attributes {tf.entry_function = {}, tf_saved_model.exported_names = ["f"]} { return }
}

// -----

// CHECK-LABEL: @no_initializer
func.func @no_initializer() attributes {tf.entry_function = {}} { return }
