// RUN: tfx-opt %s -tfx-embed-assets=saved-model-dir=%S | FileCheck %s
// CHECK-NOT: tf_saved_model.asset
// CHECK: func.func @load()
// CHECK: %[[KEYS:.*]] = "tf.Const"() <{value = dense<["cat", "dog"]>
// CHECK: %[[VALUES:.*]] = "tf.Const"() <{value = dense<[0, 1]> : tensor<2xi64>
// CHECK: "tf.LookupTableImportV2"(%{{.*}}, %[[KEYS]], %[[VALUES]])
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.asset"() {filename = "Inputs/pets.txt", sym_name = "pets"} : () -> ()
  func.func @load(%path: tensor<!tf_type.string> {tf_saved_model.bound_input = @pets})
      attributes {tf_saved_model.exported_names = ["load"]} {
    %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i64} : () -> tensor<!tf_type.resource>
    "tf.InitializeTableFromTextFileV2"(%table, %path) {key_index = -2, value_index = -1} : (tensor<!tf_type.resource>, tensor<!tf_type.string>) -> ()
    return
  }
}
