// RUN: tfx-opt %s -tfx-freeze-assets=saved-model-dir=model | FileCheck %s
// CHECK: dense<"model/assets/words.txt">
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.asset"() {filename = "assets/words.txt", sym_name = "words"} : () -> ()
  func.func @load(%words: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
      attributes {tf_saved_model.exported_names = ["load"]} {
    %0 = "tf.ReadFile"(%words) : (tensor<!tf_type.string>) -> tensor<!tf_type.string>
    return
  }
}
