// RUN: tfx-opt %s | tfx-opt | FileCheck %s
// RUN: tfx-opt %s -mlir-print-op-generic -mlir-print-debuginfo | tfx-opt | FileCheck %s
// RUN: tfx-opt %s -emit-bytecode | tfx-opt | FileCheck %s

// CHECK-LABEL: @every_op
func.func @every_op(%x: tensor<f32>, %p: tensor<i1>, %i: tensor<i32>) -> tensor<f32> {
  %result = tf_executor.graph {
    // CHECK: %[[FIRST:.*]] = tf_executor.island wraps "tf.NoOp"() : () -> ()
    %first = tf_executor.island wraps "tf.NoOp"() : () -> ()
    // CHECK: tf_executor.island(%[[FIRST]]) {
    // CHECK-NEXT: "tf.Neg"
    // CHECK-NEXT: tf_executor.yield %{{.*}} : tensor<f32>
    // CHECK-NEXT: } {note}
    %long:2 = tf_executor.island(%first) {
      %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      tf_executor.yield %y : tensor<f32>
    } {note}
    // CHECK: tf_executor.NextIteration.Source : tensor<f32>
    %next:3 = tf_executor.NextIteration.Source : tensor<f32>
    // CHECK: tf_executor.Enter %{{.*}}, %[[FIRST]] frame "loop" parallel_iterations 3 constant : tensor<f32>
    %enter:2 = tf_executor.Enter %x, %first frame "loop" parallel_iterations 3 constant : tensor<f32>
    // CHECK: tf_executor.Merge %{{.*}}, %{{.*}} : tensor<f32> {N = 2 : i64}
    %merge:3 = tf_executor.Merge %enter#0, %next#0 : tensor<f32> {N = 2}
    // CHECK: tf_executor.LoopCond %{{.*}} : tensor<i1>
    %cond:2 = tf_executor.LoopCond %p : tensor<i1>
    // CHECK: tf_executor.Switch %{{.*}}, %{{.*}} : tensor<f32>
    %switch:3 = tf_executor.Switch %merge#0, %cond#0 : tensor<f32>
    // CHECK: tf_executor.NextIteration.Sink[%token] %trueOutput, %[[FIRST]] : tensor<f32>
    tf_executor.NextIteration.Sink[%next#1] %switch#1, %first : tensor<f32>
    // CHECK: tf_executor.Exit %falseOutput : tensor<f32>
    %exit:2 = tf_executor.Exit %switch#0 : tensor<f32>
    // CHECK: tf_executor._SwitchN %{{.*}}, %{{.*}} of 2 (%[[FIRST]]) : tensor<f32>
    %cases:3 = tf_executor._SwitchN %x, %i of 2 (%first) : tensor<f32>
    // CHECK: tf_executor.ControlTrigger %[[FIRST]]
    %trigger = tf_executor.ControlTrigger %first
    // CHECK: tf_executor.fetch %{{.*}}, %{{.*}} : tensor<f32>, !tf_executor.control
    tf_executor.fetch %exit#0, %trigger : tensor<f32>, !tf_executor.control
  }
  return %result : tensor<f32>
}

// CHECK-LABEL: @types_that_the_short_forms_cannot_spell
func.func @types_that_the_short_forms_cannot_spell(%x: tensor<2x!tf_type.f32ref>, %p: tensor<*xi1>, %i: tensor<*xi32>) {
  tf_executor.graph {
    // CHECK: tf_executor.Switch {{.*}} : (tensor<2x!tf_type.f32ref>, tensor<*xi1>) -> (tensor<*xf32>, tensor<2xf32>, !tf_executor.control)
    %0:3 = "tf_executor.Switch"(%x, %p) : (tensor<2x!tf_type.f32ref>, tensor<*xi1>) -> (tensor<*xf32>, tensor<2xf32>, !tf_executor.control)
    // CHECK: "tf_executor.Exit"
    %1:2 = "tf_executor.Exit"(%0#1) : (tensor<2xf32>) -> (tensor<*xf32>, !tf_executor.control)
    // CHECK: "tf_executor._SwitchN"
    %2:2 = "tf_executor._SwitchN"(%0#1, %i) {num_outs = 1} : (tensor<2xf32>, tensor<*xi32>) -> (tensor<2xf32>, !tf_executor.control)
  }
  return
}
