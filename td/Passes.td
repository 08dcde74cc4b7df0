#ifndef TFX_PASSES_TD
#define TFX_PASSES_TD

include "mlir/Pass/PassBase.td"

include "DecomposePasses.td"
include "FunctionalPasses.td"

def TPUIdentityPruningPass : Pass<"tf-tpu-identity-pruning", "::mlir::ModuleOp"> {
  let summary = "Remove Identity and IdentityN from clusters and the functions that they reach";
  let description = [{
    Covers each `tf_device.cluster`, each target of a `tf_device.cluster_func`, and the functions
    that those refer to. An Identity that means something stays:

    - it has `_XlaSharding`, or names a device other than logical core 0;
    - it is outside-compiled or in a host launch, or is reached only from such code;
    - it reads a TF1 reference;
    - it changes the type for a user that needs that type;
    - it is an island's only op, and its users cannot take over the island's control edges: the
      graph's fetch depends on them, or the graph has TF1 control flow.
  }];
  let statistics = [Statistic<"numPruned", "pruned", "Identity ops that were removed">];
}

def OptimizeGlobalTensorsPass
    : Pass<"tf-saved-model-optimize-global-tensors", "::mlir::ModuleOp"> {
  let summary = "Mark the global tensors that nothing can write as immutable; drop unused ones";
  let description = [{
    An unknown op that takes a handle may write it, and so may whoever gets a handle from an
    exported function. A tensor of dynamic shape takes the shape of its value when it becomes
    immutable; one without a value stays mutable. Unused bound inputs are dropped, and then the
    tensors that nothing refers to.

    With `include-exported`, a string that only an initializer assigns counts as never written. That
    is how TF2 holds the path of an asset.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
  let options = [
    Option<"includeExported", "include-exported", "bool", "false",
           "Treat tensors with exported names like the others (default: false)">,
  ];
  let statistics = [
    Statistic<"numMarked", "marked-immutable", "Tensors that became immutable">,
    Statistic<"numErased", "erased", "Unused tensors that were dropped">,
  ];
}

def FreezeGlobalTensorsPass : Pass<"tf-saved-model-freeze-global-tensors", "::mlir::ModuleOp"> {
  let summary = "Replace the reads of immutable global tensors by constants";
  let description = [{
    Does nothing without `tf_saved_model.semantics`. Follows each bound handle through calls,
    control flow, islands, clusters, block arguments, Identity and Cast, and removes it along with
    its tensor. A function is specialised once for each distinct binding of its arguments, and has
    one constant for each tensor that it reads.

    Every problem is reported, in source order, and the module is then unchanged. A handle that is
    chosen at run time from different variables is such a problem.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
  let options = [
    Option<"allowMutableTensors", "allow-mutable-tensors", "bool", "false",
           "Keep mutable tensors instead of failing (default: false)">,
    Option<"reportKept", "report-kept", "bool", "true",
           "Count the tensors that stay in the statistics (default: true)">,
  ];
  let statistics = [
    Statistic<"numFrozen", "frozen-tensors", "Tensors that became constants">,
    Statistic<"bytesFrozen", "frozen-bytes", "Size of the frozen tensors">,
    Statistic<"numKept", "kept-tensors", "Tensors that stay">,
    Statistic<"bytesKept", "kept-bytes", "Size of the kept tensors">,
  ];
}

def InlineCallsPass : Pass<"tfx-inline-calls", "::mlir::ModuleOp"> {
  let summary = "Inline calls, in time that is linear in their depth";
  let description = [{
    Inlines what `-inline` would, but from the callers down, and runs no other pass. Follow it with
    `-symbol-dce`. The inlined ops keep their names, and get the call's device if they have none.

    A call stays if its function is recursive, has `tf._noinline` or a TF1 loop, or is called
    several times and has an op whose copies would not share their state, such as a seeded random
    op. A function whose copies would take over 50,000 ops plus 20 times the module gets
    `tf._noinline` and a warning.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
}

def RemoveUnusedValuesPass : Pass<"tfx-remove-unused-values", "::mlir::ModuleOp"> {
  let summary = "Drop the ops, arguments, results and loop values that nothing needs";
  let description = [{
    Works through calls, If, Case and While in both forms. Public functions keep their signatures,
    and so do those that any other op names. A loop's result that never changes becomes its operand,
    and a constant operand of up to 8 elements moves into a function that has one caller. An If,
    Case or While whose functions touch no state gets `is_stateless`. A loop that TF2 made keeps its
    first two values, the counter and the limit, which tf2onnx expects.

    With `unobserved-writes`, the writes to a global tensor go too if only they depend on its value,
    as with a seed that advances for unused dropout masks. They stay if the tensor has exported
    names, or if they update it from the inputs, as batch norm does in training.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
  let options = [
    Option<"unobservedWrites", "unobserved-writes", "bool", "false",
           "Also drop the writes that nothing can observe (default: false)">,
  ];
}

def ShareWeightsPass : Pass<"tfx-share-weights", "::mlir::ModuleOp"> {
  let summary = "Hold each large constant once, and pass it to the functions that use it";
  let description = [{
    A constant of over 8 elements that stands in several functions or regions moves to the public
    function that reaches them, and becomes an operand of the calls, branches and loops on the way.
    Constants on different devices, and those in islands and clusters, stay where they are.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
}

def PrepareForInferencePass : Pass<"tfx-prepare-for-inference", "::mlir::ModuleOp"> {
  let summary = "Make the module export as a graph that other programs take";
  let description = [{
    Names each exported function's inputs and outputs by the signature's keys, in
    `tf.entry_function`. An output whose key is also an input's gets `_1`, and nested keys that are
    alike get their path, as in `a/score`. Drops colocation, gradients and
    `_lower_using_switch_merge`, and marks the module with `tfx.for_inference`, which
    [the exporter follows](../inference-pipeline.md#the-exported-graph).
  }];
}

def FreezeAssetsPass : Pass<"tfx-freeze-assets", "::mlir::ModuleOp"> {
  let summary = "Replace bound asset arguments by their paths";
  let description = [{
    Each argument that is bound to a `tf_saved_model.asset` becomes a string constant, so that
    initializers can be called without arguments. Assets that nothing refers to any more go.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
  let options = [
    Option<"savedModelDir", "saved-model-dir", "std::string", "",
           "The folder that asset paths are relative to (default: none, so they stay relative)">,
  ];
}

def InsertCallOnceOpPass : Pass<"tfl-insert-call-once-op", "::mlir::ModuleOp"> {
  let summary = "Start each entry function with a call_once of each session initializer";
  let description = [{
    Each function with `tf.entry_function` calls the initializers in the listed order, with
    `restore_op` first. Initializers and the functions that they reach get no calls, and a second
    run adds nothing. An initializer that takes arguments is an error; run `-tfx-freeze-assets`
    first.
  }];
  let dependentDialects = ["::mlir::TFL::TFLDialect"];
}

def GraphOptimizationPass : Pass<"run-tf-graph-optimization", "::mlir::ModuleOp"> {
  let summary = "Run TensorFlow's graph passes on the module";
  let description = [{
    Converts the module to a GraphDef, runs the [graph passes](../graph-passes.md) in the order
    given, and converts the result back. With no passes it is a round trip and needs no TensorFlow.
    Functions that are neither exported nor entry points come back private. On an error the module
    is unchanged.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect", "::mlir::tf_executor::TFExecutorDialect"];
  let options = [
    ListOption<"graphPasses", "graph-passes", "std::string",
               "Names from `tfx-graph-runner --list`, or of registered passes (default: none)">,
  ];
}

#endif // TFX_PASSES_TD
