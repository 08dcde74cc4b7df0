// RUN: tfx-opt %s -tfx-complete-interface | FileCheck %s
// CHECK: @serve(%[[MASK:.*]]: tensor<2xf32> {iree.abi.name = "mask"}, %[[X:.*]]: tensor<2xf32> {iree.abi.name = "x"})
// CHECK-SAME: iree.abi.name = "y"
// CHECK: "tf.Mul"(%[[X]], %[[MASK]])

func.func @serve(%x: tensor<2xf32>) -> tensor<2xf32>
    attributes {tf.entry_function = {inputs = "x", outputs = "y"}} {
  %mask = "tf.PlaceholderWithDefault"(%x) {_tfx_input_key = "mask", shape = #tf_type.shape<2>} : (tensor<2xf32>) -> tensor<2xf32>
  %0 = "tf.Mul"(%x, %mask) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
