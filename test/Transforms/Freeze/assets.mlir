// RUN: not tfx-opt %s -tfl-insert-call-once-op 2>&1 | FileCheck %s --check-prefix=FIRST
// RUN: tfx-opt %s -tfx-freeze-assets='saved-model-dir="/my models/é"' -tfl-insert-call-once-op | FileCheck %s --implicit-check-not=tf_saved_model.asset
// RUN: tfx-opt %s -tfx-freeze-pipeline | FileCheck %s --check-prefix=KEPT

// FIRST: error: initializer @load takes arguments{{.*}}-tfx-freeze-assets
// KEPT: tf_saved_model.asset
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@load]} : () -> ()
  "tf_saved_model.asset"() {filename = "assets/words.txt", sym_name = "words"} : () -> ()
  // CHECK: @load()
  // CHECK-NEXT: %cst = "tf.Const"() <{value = dense<"/my models/\C3\A9/assets/words.txt">
  // CHECK-NEXT: "tf.Load"(%cst)
  func.func @load(%words: tensor<!tf_type.string> {tf_saved_model.bound_input = @words}) attributes {tf_saved_model.exported_names = ["load"]} {
    "tf.Load"(%words) : (tensor<!tf_type.string>) -> ()
    return
  }
  // CHECK: "tfl.call_once"
  func.func @serve() attributes {tf.entry_function = {}, tf_saved_model.exported_names = ["serve"]} { return }
}
