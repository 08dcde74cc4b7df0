// RUN: tfx-opt %s -tfx-drop-unused-tables | FileCheck %s --implicit-check-not=unused --implicit-check-not=Import
// CHECK: %[[USED:.*]] = "tf.HashTableV2"
// CHECK: "tf.LookupTableImportV2"(%[[USED]],
!table = tensor<!tf_type.resource>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  func.func @init() attributes {tf_saved_model.exported_names = ["init"], tf_saved_model.initializer_type = "init_op"} {
    %ids = "tf.Const"() {value = dense<1> : tensor<1xi64>} : () -> tensor<1xi64>
    %0 = "tf.HashTableV2"() {key_dtype = i64, value_dtype = i64, shared_name = "unused"} : () -> !table
    "tf.LookupTableImportV2"(%0, %ids, %ids) : (!table, tensor<1xi64>, tensor<1xi64>) -> ()
    %1 = "tf.HashTableV2"() {key_dtype = i64, value_dtype = i64, shared_name = "ids"} : () -> !table
    "tf.LookupTableImportV2"(%1, %ids, %ids) : (!table, tensor<1xi64>, tensor<1xi64>) -> ()
    return
  }
  func.func @count() -> (tensor<i64> {tf_saved_model.index_path = ["n"]}) attributes {tf_saved_model.exported_names = ["count"]} {
    %0 = "tf.HashTableV2"() {key_dtype = i64, value_dtype = i64, shared_name = "ids"} : () -> !table
    %1 = "tf.LookupTableSizeV2"(%0) : (!table) -> tensor<i64>
    return %1 : tensor<i64>
  }
}
