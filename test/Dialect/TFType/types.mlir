// RUN: tfx-opt %s | tfx-opt | FileCheck %s
// RUN: tfx-opt %s -mlir-print-op-generic -mlir-print-debuginfo | tfx-opt | FileCheck %s
// RUN: tfx-opt %s -emit-bytecode | tfx-opt | FileCheck %s

// CHECK: @types(!tf_type.string, !tf_type.qint8, !tf_type.f32ref, !tf_type.resourceref, !tf_type.variant, !tf_type.resource<tensor<?xf32>, tensor<*xi1>>)
func.func private @types(!tf_type.string, !tf_type.qint8, !tf_type.f32ref, !tf_type.resourceref, !tf_type.variant, !tf_type.resource<tensor<?xf32>, tensor<*xi1>>)

// CHECK: a = [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<?x0x3>, #tf_type.shape<0x3x-1>]
// CHECK-SAME: b = [#tf_type.func<@types, {x = 1 : i64}>, #tf_type.func<"", {}>]
// CHECK-SAME: c = #tf_type.placeholder<"T">
// CHECK-SAME: d = #tf_type<tensor_proto : "0x7466"> : tensor<2x!tf_type.quint8>
// CHECK-SAME: e = #tf_type.full_type<product<tensor<float>>>
// CHECK-SAME: f = #tf_type.version<producer = 1, min_consumer = 2>
// CHECK-SAME: g = [#tf_type.gpu_device_metadata<cc_major = 8, cc_minor = 6>, !tf_type.control, !tf_type.tensor]
func.func private @attributes() attributes {
  a = [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<?x0x3>, #tf_type.shape<0x3x-1>],
  b = [#tf_type.func<@types, {x = 1}>, #tf_type.func<"", {}>],
  c = #tf_type.placeholder<"T">,
  d = #tf_type<tensor_proto : "0x7466"> : tensor<2x!tf_type.quint8>,
  e = #tf_type.full_type<product<tensor<float>>>,
  f = #tf_type.version<producer = 1, min_consumer = 2>,
  g = [#tf_type.gpu_device_metadata<cc_minor = 6, cc_major = 8>, !tf_type.control, !tf_type.tensor]
}
