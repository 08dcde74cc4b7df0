// RUN: tfx-opt %s -tfx-prepare-for-inference | FileCheck %s
// CHECK: tfx.for_inference
// CHECK: inputs = "state:0", outputs = "state_1:0"
module attributes {tf_saved_model.semantics} {
  func.func @serve(%x: tensor<f32> {tf_saved_model.index_path = ["state"]}) -> (tensor<f32> {tf_saved_model.index_path = ["state"]})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    return %x : tensor<f32>
  }
}
