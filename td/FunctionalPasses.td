def GraphPruningPass : Pass<"tf-executor-graph-pruning", "::mlir::func::FuncOp"> {
  let summary = "Drop the nodes that no fetch needs";
  let description = [{
    A node stays if a fetch depends on it through data or control edges; a stateful node needs
    such an edge like any other. TPU embedding ops and `TPUCompileSucceededAssert` always stay,
    since they work with peers that the graph does not show. Colocation (`_class`) with a node that
    went is dropped.

    A GraphDef that was imported whole is left as it is, because any of its nodes may be asked for.
    That is a `@main` that fetches nothing and has neither `tf.entry_function` nor exported names.
  }];
  let options = [
    ListOption<"opsToPreserve", "ops-to-preserve", "std::string",
               "More ops that always stay, such as `tf.PrintV2` (default: none)">,
  ];
}

def ExecutorToFunctionalPass
    : Pass<"tf-executor-to-functional-conversion", "::mlir::func::FuncOp"> {
  let summary = "Replace each graph by the ops of its islands, in a straight line";
  let description = [{
    The ops keep their order, which respects every data and control edge. Every node of the graph
    then runs, so prune first. A graph with any node other than an island, as TF1 loops and
    conditions have, is an error.
  }];
  let options = [
    Option<"keepUnsupported", "keep-unsupported", "bool", "false",
           "Leave such a graph, and one that was imported whole, as it is (default: false)">,
  ];
}

def SetInputShapesPass : Pass<"tfx-set-input-shapes", "::mlir::ModuleOp"> {
  let summary = "Give inputs more exact shapes";
  let description = [{
    Each entry is `NAME:SHAPE`, as in `shapes=image:1x224x224x3,mask:1x?,rate:`. A `?` keeps what
    the model says, and an empty shape is a scalar. The name is a signature's key or, if no key
    matches, the name of an input node or Placeholder. It applies to every public function that has
    such an input. An unknown name is an error, and so is a shape that contradicts the model.

    The shape follows the input through Identity, Cast and islands, and into each function that has
    one caller. No other shape is inferred. `_output_shapes` with unknown sizes are dropped, as
    they would hide what the next program can now infer.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
  let options = [
    ListOption<"shapes", "shapes", "std::string", "Entries of the form NAME:SHAPE (default: none)">,
  ];
}

def PromoteResourcesToArgsPass : Pass<"tf-promote-resources-to-args", "::mlir::ModuleOp"> {
  let summary = "Turn variables into arguments and results";
  let description = [{
    Rewrites each public function that the module does not call itself. A handle argument becomes a
    tensor in its place, and each variable that a `tf.VarHandleOp` names becomes one more argument.
    Each variable that may be written is also returned, after the function's own results, and its
    argument has that result's number in `tf.aliasing_output`. `tf.resource_name` holds the name of
    the variable or global tensor. A variable that is only written is an argument too. A
    `tf.VarHandleOp` with `_is_initialized = false` stays.

    The values follow the handles through calls, branches, loops and clusters. The functions on the
    way change their signatures, even public ones. One is copied for each further way in which its
    handles coincide, and if code that is not promoted needs it. A variable has the type that its
    handles and its reads state, or else that of the values that are assigned to it. Handle
    arguments are taken to be different variables, unless their `tf._resource_arg_unique_id` or name
    is the same.

    Only reads and assignments can be promoted, so leave the executor form and decompose first, as
    [`-tfx-pure-function-pipeline`](../pure-functions.md) does. Anything else is an error, and the
    module is then unchanged.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
  let options = [
    ListOption<"functions", "functions", "std::string",
               "The functions to rewrite (default: the public ones that nothing calls)">,
  ];
}

def FlattenDeviceOpsPass : Pass<"tfx-flatten-device-ops", "::mlir::func::FuncOp"> {
  let summary = "Replace clusters and launches by their ops, or by plain calls";
  let description = [{
    For a compiler that takes a whole function and places it itself. What has no such plain form is
    an error: replication, parallel regions, and any graph that is still in executor form.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
}

def SavedModelToFunctionsPass : Pass<"tfx-saved-model-to-functions", "::mlir::ModuleOp"> {
  let summary = "Turn a SavedModel whose variables are promoted into plain functions";
  let description = [{
    Each exported function takes its exported name, and lists its keys in `tf.entry_function`. If
    it has variables, a new function `NAME_initial_state` returns their first values, in the order
    of the arguments. These are the values of the global tensors, or what the session initializers
    assign. The initializers become private, and the `tf_saved_model` ops and attributes go.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
}

def MergeEqualOpsPass : Pass<"tfx-merge-equal-ops", "::mlir::ModuleOp"> {
  let summary = "Merge equal ops, in time that is linear in their number";
  let description = [{
    Merges what `-cse` would: equal ops without effects, and equal reads with no write between them.
    It leaves dead ops, and merges nothing between the blocks of one region.
  }];
}

def CleanUpPass : Pass<"tfx-clean-up", "::mlir::ModuleOp"> {
  let summary = "Merge, fold, inline and drop ops until nothing changes";
  let description = [{
    Does the work of `-tfx-merge-equal-ops`, and of `-canonicalize` on `tf` ops. While the module has
    calls, regions or private functions, it also runs `-tfx-inline-calls`, `-symbol-dce` and
    `-tfx-remove-unused-values`.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
}
