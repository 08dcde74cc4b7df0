// RUN: tfx-opt %s -tfx-cut-graph=inputs=scaled | FileCheck %s
// RUN: not tfx-opt %s -tfx-cut-graph=outputs=other 2>&1 | grep "cannot cut at 'other': no op has that name"
// CHECK: func.func @serve(%arg0: tensor<2xf32> {tf_saved_model.index_path = ["scaled"]})
// CHECK-NEXT: %[[Y:.*]] = "tf.Tanh"(%arg0)
// CHECK-NEXT: return %[[Y]]
module attributes {tf_saved_model.semantics} {
  func.func @serve(%x: tensor<2xf32> {tf_saved_model.index_path = ["x"]}) -> (tensor<2xf32> {tf_saved_model.index_path = ["y"]})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %shown = "tf.Print"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    %0 = "tf.Log"(%x) : (tensor<2xf32>) -> tensor<2xf32> loc("scaled")
    %1 = "tf.Tanh"(%0) : (tensor<2xf32>) -> tensor<2xf32>
    return %1 : tensor<2xf32>
  }
}
