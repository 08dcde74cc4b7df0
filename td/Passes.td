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
  ];
  let statistics = [
    Statistic<"numFrozen", "frozen-tensors", "Tensors that became constants">,
    Statistic<"bytesFrozen", "frozen-bytes", "Size of the frozen tensors">,
    Statistic<"numKept", "kept-tensors", "Tensors that stay">,
    Statistic<"bytesKept", "kept-bytes", "Size of the kept tensors">,
  ];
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
