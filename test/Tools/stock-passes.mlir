// RUN: tfx-opt %s -symbol-privatize | FileCheck %s --check-prefix=PRIVATIZE
// RUN: tfx-opt %s -allow-unregistered-dialect -symbol-dce | FileCheck %s

// PRIVATIZE: func.func @serve
module attributes {tf_saved_model.semantics} {
  func.func @serve() attributes {tf_saved_model.exported_names = ["serve"]} {
    "tfl.undeclared"() <{body = @named_by_a_property}> : () -> ()
    return
  }
  // CHECK: func private @named_by_a_property
  // CHECK-NOT: @unused
  func.func private @named_by_a_property()
  func.func private @unused()
}
