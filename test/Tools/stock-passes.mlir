// RUN: tfx-opt %s -symbol-privatize | FileCheck %s --check-prefix=PRIVATIZE
// RUN: tfx-opt %s -allow-unregistered-dialect -symbol-dce | FileCheck %s
// RUN: not tfx-opt %s -remove-dead-values=canonicalize=false 2>&1 | FileCheck %s --check-prefix=OPTION
// RUN: tfx-opt %s -tfx-freeze-pipeline -mlir-pass-statistics -o /dev/null 2>&1 | FileCheck %s --check-prefix=REPORT

// OPTION: no such option canonicalize
// OPTION-NOT: func.func

// REPORT: Pass statistics report
// REPORT-NEXT: FreezeGlobalTensorsPass
// REPORT-NEXT: (S) 0 frozen-bytes
// REPORT-NOT: report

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
